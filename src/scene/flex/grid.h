#pragma once

#include "scene/flex/sizer.h"

namespace steadylight::scene::flex {

/// The layout of a grid's children. Call one of the public functions, once. Items are left as in a
/// row: `main` runs across.
class GridArranger {
 public:
  GridArranger(Sizer& sizer, Node& node, Flow& flow);

  float content_width();
  float content_height(float width);
  /// Gives each item its size and offsets.
  void arrange(const Space& space);

 private:
  void size_columns(float room);
  void size_rows(float room);

  Sizer& sizer_;
  const Style& style_;
  Flow& flow_;
};

}  // namespace steadylight::scene::flex
