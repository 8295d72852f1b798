#include "design/reading.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace steadylight::design {

float tame(double number, float fallback) {
  if (!std::isfinite(number)) return fallback;
  return static_cast<float>(std::clamp<double>(number, -kMaxNumber, kMaxNumber));
}

void NodeBudget::check(int depth, int nodes) {
  if (depth >= kMaxDepth) reject("layers are nested over {} deep", kMaxDepth);
  if (nodes > kMaxViewNodes) reject("it has over {} layers", kMaxViewNodes);
}

std::optional<Paint> paint_of(GradientPaint gradient) {
  if (gradient.stops.empty()) return std::nullopt;
  if (gradient.stops.size() == 1) return Paint{gradient.stops.front().color};
  // Stops at one position make a hard edge, so they keep their order.
  if (!std::ranges::is_sorted(gradient.stops, {}, &GradientStop::position)) {
    std::multimap<float, GradientStop> sorted;
    for (const GradientStop& stop : std::exchange(gradient.stops, {}))
      sorted.emplace(stop.position, stop);
    for (const auto& [position, stop] : sorted) gradient.stops.push_back(stop);
  }
  return Paint{std::move(gradient)};
}

void note_undrawn(Node& node, std::string_view what) {
  if (std::find(node.undrawn.begin(), node.undrawn.end(), what) == node.undrawn.end()) {
    node.undrawn.emplace_back(what);
  }
}

}  // namespace steadylight::design
