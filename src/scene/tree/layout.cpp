#include "scene/tree/layout.h"

#include <algorithm>
#include <cmath>

#include "scene/motion/animate.h"

namespace steadylight::scene {
namespace {

using flex::Length;

flex::Edges flex_edges(const design::Sides<float>& sides) {
  return {Length::points(sides.left), Length::points(sides.top), Length::points(sides.right),
          Length::points(sides.bottom)};
}

flex::Align flex_align(std::optional<design::Align> align) {
  return align ? static_cast<flex::Align>(static_cast<int>(*align) + 1) : flex::Align::Auto;
}

// The design's enumerations run in the order of the engine's, whose Align has Auto in front.
flex::Style flex_style(const design::Layout& layout) {
  return {.absolute = layout.absolute,
          .direction = static_cast<flex::Direction>(layout.direction),
          .wrap = static_cast<flex::Wrap>(layout.wrap),
          .justify_content = static_cast<flex::Distribute>(layout.justify_content),
          .align_content = static_cast<flex::Distribute>(layout.align_content),
          .align_items = flex_align(layout.align_items),
          .align_self = flex_align(layout.align_self),
          .grow = layout.grow,
          .shrink = layout.shrink,
          .basis = layout.basis,
          .width = layout.width,
          .height = layout.height,
          .min_width = layout.min_width,
          .min_height = layout.min_height,
          .max_width = layout.max_width,
          .max_height = layout.max_height,
          .main_gap = layout.gap,
          .cross_gap = layout.line_gap,
          .margin = flex_edges(layout.margin),
          .padding = flex_edges(layout.padding),
          .inset = {layout.inset.left, layout.inset.top, layout.inset.right, layout.inset.bottom},
          .grid = layout.grid.get(),
          .column = layout.column,
          .row = layout.row};
}

/// Builds the style of one node.
struct StyleEditor {
  LiveNode& node;
  flex::Style style = flex_style(node.source->layout);

  void set_width(Length width) {
    style.width = width;
    style.min_width = style.max_width = {};
    node.drawn_width.reset();
  }
  void set_height(Length height) {
    style.height = height;
    style.min_height = style.max_height = {};
    node.drawn_height.reset();
  }
  void set_size(Size size) {
    set_width(Length::points(size.width));
    set_height(Length::points(size.height));
  }
  /// A size that came from the place where the node was designed becomes its own.
  void drop_constraints() {
    const Size designed = node.source->designed_box.size();
    const flex::Edges& inset = style.inset;
    if (style.absolute && style.width.is_auto() && !inset.left.is_auto() &&
        !inset.right.is_auto()) {
      style.width = Length::points(designed.width);
    }
    if (style.absolute && style.height.is_auto() && !inset.top.is_auto() &&
        !inset.bottom.is_auto()) {
      style.height = Length::points(designed.height);
    }
    style.absolute = false;
    style.inset = style.margin = {};
    style.column = style.row = {};
  }
  void pin_at(Point position) {
    style.inset.left = Length::points(position.x);
    style.inset.top = Length::points(position.y);
  }
};

const design::Grid* grid_of(const LiveNode& node) {
  const auto& list = node.source->list;
  return node.is_list && list && list->grid ? &*list->grid : nullptr;
}

int tracks_spanned(const design::Grid& grid, const design::Node& item, int tracks) {
  const design::VariantProperties none;
  const design::VariantProperties& variant = item.component ? item.component->variant : none;
  for (const design::GridSpan& span : grid.spans) {
    const bool has_variant =
        !span.variant.empty() &&
        std::includes(variant.begin(), variant.end(), span.variant.begin(), span.variant.end());
    if (has_variant || (span.variant.empty() && span.node_name == item.name)) {
      return span.tracks <= 0 ? tracks : std::min(span.tracks, tracks);
    }
  }
  return 1;
}

/// A grid is a wrapping list whose items are as long as their tracks.
void fit_to_tracks(StyleEditor& item, const design::Grid& grid) {
  constexpr float kMostTracks = 1000;
  // Keeps rounding from pushing the last item onto the next line.
  constexpr float kSlack = 0.005F;
  const LiveNode& list = *item.node.parent;
  const design::Layout& layout = list.source->layout;
  const design::Sides<float>& padding = layout.padding;
  const float room = grid.of_columns ? list.box.width() - padding.left - padding.right
                                     : list.box.height() - padding.top - padding.bottom;
  const float fitting = std::floor(room / std::max(grid.least_track_size + layout.gap, 1.0F));
  const int tracks =
      grid.tracks > 0 ? grid.tracks : static_cast<int>(std::clamp(fitting, 1.0F, kMostTracks));
  const float pitch = (room + layout.gap) / static_cast<float>(tracks);
  const auto span = static_cast<float>(tracks_spanned(grid, *item.node.source, tracks));
  const auto length = Length::points(std::max(span * pitch - layout.gap - kSlack, 0.0F));
  grid.of_columns ? item.set_width(length) : item.set_height(length);
  item.style.grow = 0;
  item.style.basis = {};
}

void adapt_to_role(const LiveTree& tree, StyleEditor& editor) {
  const LiveNode& node = editor.node;
  flex::Style& style = editor.style;
  if (node.embedding) editor.drop_constraints();
  switch (node.role) {
    case Role::Stage:
      style.justify_content = flex::Distribute::Centre;
      style.align_items = flex::Align::Centre;
      break;
    case Role::Root:
      if (tree.settings.size) editor.set_size(*tree.settings.size);
      style.grow = 0;
      style.basis = {};
      break;
    case Role::Overlay:
      style.absolute = true;
      style.align_self = flex::Align::Auto;
      if (node.embedding->overlay_position) editor.pin_at(*node.embedding->overlay_position);
      break;
    case Role::Item:
      if (const design::Grid* grid = grid_of(*node.parent)) fit_to_tracks(editor, *grid);
      break;
    case Role::Replacement: {
      const design::Layout& host = node.parent->source->layout;
      editor.set_width(host.drawn_width ? Length::points(*host.drawn_width) : Length::fraction(1));
      editor.set_height(host.drawn_height ? Length::points(*host.drawn_height)
                                          : Length::fraction(1));
      style.absolute = true;
      editor.pin_at({});
      break;
    }
    case Role::Designed:
      break;
  }
}

void adapt_to_content(LiveTree& tree, StyleEditor& editor) {
  const LiveNode& node = editor.node;
  flex::Style& style = editor.style;
  if (const design::Grid* grid = grid_of(node)) {
    style.direction = grid->of_columns ? flex::Direction::Row : flex::Direction::Column;
    style.wrap = flex::Wrap::Wrap;
    style.align_content = flex::Distribute::Start;
  }
  if (node.spacer) {
    const Size designed = node.source->designed_box.size();
    style.padding = {};
    style.grid = nullptr;
    tree.flex.set_style(*node.spacer, {.width = Length::points(designed.width),
                                       .height = Length::points(designed.height)});
  }
}

/// Returns whether the box is a grid's, whose items must then be fitted again.
bool take_box(LiveTree& tree, LiveNode& node) {
  const flex::Box& laid_out = tree.flex.box(node.flex);
  const Rect old = std::exchange(node.box, Rect::of(laid_out.size, laid_out.position));
  const bool was_laid_out = std::exchange(node.is_laid_out, true);
  if (was_laid_out && old == node.box) return false;
  tree.mark(node, Stale::Paint);
  if (!was_laid_out) {
    forget_place(node);
  } else if (tree.frame_cause && node.text_frame != tree.frame &&
             cause_if_animated(tree, node, *tree.frame_cause)) {
    start_motion(tree, node, *tree.frame_cause);
  }
  return grid_of(node) && old.size() != node.box.size();
}

}  // namespace

void update_layout_style(LiveTree& tree, LiveNode& node) {
  node.drawn_width = node.source->layout.drawn_width;
  node.drawn_height = node.source->layout.drawn_height;
  StyleEditor editor{node};
  adapt_to_role(tree, editor);
  adapt_to_content(tree, editor);
  if (const auto width = node.restyled(&StyleOverrides::width)) {
    editor.set_width(Length::points(std::max(*width, 0.0F)));
  }
  if (const auto height = node.restyled(&StyleOverrides::height)) {
    editor.set_height(Length::points(std::max(*height, 0.0F)));
  }
  // A hidden root still gives the picture its size.
  editor.style.hidden = node.visibility == Visibility::Gone && node.role != Role::Root;
  tree.flex.set_style(node.flex, editor.style);
}

bool content_affects_layout(const LiveTree& tree, const LiveNode& node) {
  const flex::Style& style = tree.flex.style(node.flex);
  return style.width.unit != Length::Unit::Points || style.height.unit != Length::Unit::Points ||
         node.parent->source->layout.align_items == design::Align::Baseline;
}

void update_layout(LiveTree& tree) {
  constexpr int kMostNestedGrids = 8;
  std::vector<const LiveNode*> resized_grids;
  for (int pass = 0; pass <= kMostNestedGrids; ++pass) {
    for (const LiveNode* grid : std::exchange(resized_grids, {})) {
      for (LiveNode* item : grid->children) update_layout_style(tree, *item);
    }
    for (const flex::NodeId id : tree.flex.lay_out(tree.stage().flex)) {
      LiveNode& node = *tree.find(tree.flex.owner(id));
      if (id == node.flex && take_box(tree, node)) resized_grids.push_back(&node);
    }
    if (resized_grids.empty()) break;
  }
}

}  // namespace steadylight::scene
