#pragma once

#include <deque>
#include <vector>

#include "design/tracks.h"
#include "scene/flex/item.h"

namespace steadylight::scene::flex {

struct FlowLine {
  std::span<Item> items;
  /// Along the flow, with margins and gaps.
  float length = 0;
  float thickness = 0;
  /// Across the flow, from the left or top of the inside.
  float offset = 0;
  /// The farthest that an item with Align::Baseline reaches from its baseline to the line's start.
  float ascent = -kEndless;
};

/// The children in a node's flow, arranged in its inside.
struct Flow {
  std::vector<Item> items;
  std::vector<FlowLine> lines;

  /// Only in a grid, where each item has an entry in both lists.
  design::SizedTracks columns;
  design::SizedTracks rows;
  std::vector<design::TrackDemand> in_columns;
  std::vector<design::TrackDemand> in_rows;
};

/// Answers questions about the insides of nodes. Widths are settled first and heights follow from
/// them, as in a browser, so that a node is asked few questions however deep it lies.
class Sizer {
 public:
  /// An empty Flow that keeps the memory of earlier ones. They are given back in reverse order.
  class Scratch {
   public:
    explicit Scratch(Sizer& sizer);
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { --sizer_.flows_in_use_; }

    Flow& flow;

   private:
    Sizer& sizer_;
  };

  explicit Sizer(MeasureContent measure) : measure_(std::move(measure)) {}

  float ask(Node& node, const Question& question);

  // These give sizes with padding, before the item's limits.
  float natural_width(const Item& item);
  float least_width(const Item& item);
  float content_height(const Item& item, float width);

  /// Its own width, or else its natural one as far as `room` holds it and its margins.
  float fitted_width(const Item& item, float room);
  /// From its top. The bottom edge stands in where nothing has a baseline.
  float baseline(Node& node, const Slot& slot);

 private:
  Flow& next_flow();
  float answer(Node& node, const Question& question);
  Content content_at(Node& node, float max_width);
  float content_answer(Node& node, const Question& question);
  float width_wanted(const Item& item, Question::Kind kind);
  float single_line_width(const Node& row, Question::Kind kind);
  float widest_item(const Node& node, Question::Kind kind, float at_least);
  float grid_answer(Node& node, const Question& question);
  float flow_width(Node& node, const Question& question);
  float flow_baseline(Node& node, const Space& space);

  MeasureContent measure_;
  std::deque<Flow> flows_;
  std::size_t flows_in_use_ = 0;
};

}  // namespace steadylight::scene::flex
