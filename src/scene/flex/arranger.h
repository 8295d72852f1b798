#pragma once

#include "scene/flex/sizer.h"

namespace steadylight::scene::flex {

/// The flexbox algorithm, for the flow of one node. Call one of the public functions, once.
class Arranger {
 public:
  Arranger(Sizer& sizer, Node& node, const Space& space, Flow& flow);

  /// For a space with a width and no height.
  float content_height();
  /// For a column in a space with neither.
  float content_width();
  /// Gives each item its size and offsets, in a space with both.
  void arrange();

 private:
  void collect_items();
  void break_lines();
  void flex_lines();
  void size_in_row(Item& item);
  void measure_lines();
  float total_thickness() const;
  void place_lines();
  void place_along(const FlowLine& line);
  void place_across(const FlowLine& line);

  Sizer& sizer_;
  const Node& node_;
  const Style& style_;
  Space space_;
  Flow& flow_;
  bool is_row_;
  float main_size_;
  float cross_size_;
};

/// The width of an item of a column whose inside is `room` wide, before lines stretch.
float width_in_column(Sizer& sizer, const Item& item, float room);

/// From the top left corner of the parent's inside.
Slot slot_in_flow(const Item& item, bool is_row);

}  // namespace steadylight::scene::flex
