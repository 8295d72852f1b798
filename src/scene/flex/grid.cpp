#include "scene/flex/grid.h"

namespace steadylight::scene::flex {
namespace {

bool fills_cell(design::CellSpan span, const Extent& extent) {
  return span.align == design::Align::Stretch && !is_known(extent.size);
}

/// Returns the item's offset, and stretches its `length` if it fills the cell.
float fit_to_cell(const design::SizedTracks& tracks, const design::TrackDemand& cell,
                  design::CellSpan span, const Extent& extent, float& length) {
  const float room = tracks.length(cell.first, cell.count) - extent.margins();
  if (fills_cell(span, extent)) length = extent.clamp(room);
  const float share =
      span.align == design::Align::Centre ? 0.5F : (span.align == design::Align::End ? 1 : 0);
  return tracks.start(cell.first) + extent.margin_before + share * (room - length);
}

}  // namespace

GridArranger::GridArranger(Sizer& sizer, Node& node, Flow& flow)
    : sizer_(sizer), style_(node.style), flow_(flow) {
  flow.in_columns.clear();
  flow.in_rows.clear();
  std::size_t column = 0;
  std::size_t row = 0;
  for (Node* child : node.flow) {
    const Style& style = child->style;
    const auto columns = static_cast<std::size_t>(style.column.count);
    if (style.column.first >= 0 && style.row.first >= 0) {
      column = static_cast<std::size_t>(style.column.first);
      row = static_cast<std::size_t>(style.row.first);
    } else if (column > 0 && column + columns > style_.grid->columns.size()) {
      column = 0;
      ++row;
    }
    flow.items.emplace_back(*child, Space());
    flow.in_columns.push_back({column, columns});
    flow.in_rows.push_back({row, static_cast<std::size_t>(style.row.count)});
    column += columns;
  }
}

float GridArranger::content_width() {
  size_columns(kUnknown);
  return flow_.columns.total();
}

float GridArranger::content_height(float width) {
  size_columns(width);
  size_rows(kUnknown);
  return flow_.rows.total();
}

void GridArranger::arrange(const Space& space) {
  size_columns(space.width);
  size_rows(space.height);
}

void GridArranger::size_columns(float room) {
  for (std::size_t i = 0; i < flow_.items.size(); ++i) {
    Item& item = flow_.items[i];
    item.main = sizer_.fitted_width(item, kEndless);
    flow_.in_columns[i].length = item.main + item.x.margins();
  }
  flow_.columns.size(style_.grid->columns, room, style_.main_gap, flow_.in_columns);
  for (std::size_t i = 0; i < flow_.items.size(); ++i) {
    Item& item = flow_.items[i];
    item.main_offset =
        fit_to_cell(flow_.columns, flow_.in_columns[i], item.node->style.column, item.x, item.main);
  }
}

void GridArranger::size_rows(float room) {
  for (std::size_t i = 0; i < flow_.items.size(); ++i) {
    Item& item = flow_.items[i];
    const bool is_given = is_known(item.y.size);
    item.cross = item.y.clamp(is_given ? item.y.size : sizer_.content_height(item, item.main));
    item.has_definite_height = is_given || fills_cell(item.node->style.row, item.y);
    flow_.in_rows[i].length = item.cross + item.y.margins();
  }
  flow_.rows.size(style_.grid->rows, room, style_.cross_gap, flow_.in_rows);
  for (std::size_t i = 0; i < flow_.items.size(); ++i) {
    Item& item = flow_.items[i];
    item.cross_offset =
        fit_to_cell(flow_.rows, flow_.in_rows[i], item.node->style.row, item.y, item.cross);
  }
}

}  // namespace steadylight::scene::flex
