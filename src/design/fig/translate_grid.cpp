#include <algorithm>

#include "design/fig/translate.h"

namespace steadylight::design::fig {
namespace {

/// The ids of a grid's columns or rows, in their order.
std::vector<std::string_view> track_ids(const Value& positions) {
  std::vector<std::pair<std::string_view, std::string_view>> sorted;
  for (const Value& entry : positions["entries"].items) {
    if (sorted.size() < kMaxTracks) sorted.emplace_back(entry["position"].text, entry["id"].text);
  }
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::string_view> ids;
  ids.reserve(sorted.size());
  for (const auto& [position, id] : sorted) ids.push_back(id);
  return ids;
}

std::string track_css(const Value& sizes, std::string_view id) {
  for (const Value& entry : sizes["entries"].items) {
    if (entry["id"].text != id) continue;
    const Value& size = entry["trackSize"]["maxSizing"];
    if (size["type"].text == "HUG") return "auto ";
    return fmt::format("{}{} ", size["value"].number(1),
                       size["type"].text == "FIXED" ? "px" : "fr");
  }
  return "1fr ";
}

}  // namespace

void Translator::add_grid(const Pile& node, const Value& parent, Value& layer) const {
  const auto add_tracks = [&](std::string_view positions, std::string_view sizes) {
    std::string css;
    Value ids = Value::array();
    for (const std::string_view id : track_ids(node[positions])) {
      css += track_css(node[sizes], id);
      ids.items.push_back(Value::of_text(id));
    }
    // The ids are for the anchors of its children.
    layer.add(sizes, texts.keep(std::move(css))).add(positions, std::move(ids));
  };
  const auto index_of = [&](std::string_view anchor, std::string_view positions) {
    const std::vector<Value>& ids = parent[positions].items;
    return Value::of_number(
        static_cast<double>(std::ranges::find(ids, node[anchor].text, &Value::text) - ids.begin()));
  };
  if (node["stackMode"].text == "GRID") {
    add_tracks("gridColumns", "gridColumnsSizing");
    add_tracks("gridRows", "gridRowsSizing");
    layer.add("gridColumnGap", node["gridColumnGap"]).add("gridRowGap", node["gridRowGap"]);
  }
  if (parent["layoutMode"].text != "GRID") return;
  layer.add("gridColumnAnchorIndex", index_of("gridColumnAnchor", "gridColumns"))
      .add("gridRowAnchorIndex", index_of("gridRowAnchor", "gridRows"));
  for (const std::string_view name :
       {"gridColumnSpan", "gridRowSpan", "gridChildHorizontalAlign", "gridChildVerticalAlign"}) {
    layer.add(name, node[name]);
  }
}

}  // namespace steadylight::design::fig
