#include "guard/monitor/stencil.h"

#include <algorithm>
#include <cmath>

namespace steadylight::guard {
namespace {

/// RGB565 loses up to 7 levels, and the GPU differs from the CPU by 3.
constexpr int kLevelSlack = 12;
/// Colours that are further apart than this can be told apart at a glance.
constexpr int kPlainContrast = 24;

struct PointRange {
  int begin = 0;
  int end = 0;
};

PointRange first_colour(const Stencil& stencil) {
  return {0, stencil.first_end};
}

PointRange second_colour(const Stencil& stencil) {
  return {stencil.first_end, stencil.ink_end};
}

/// Whether `holds(index)` for at least that share of the points. It does if there are none.
template <typename Test>
bool share_holds(PointRange points, int percent, const Test& holds) {
  int count = 0;
  for (int index = points.begin; index < points.end; ++index) count += holds(index) ? 1 : 0;
  return 100 * count >= percent * (points.end - points.begin);
}

template <typename Test>
bool both_colours_hold(const Stencil& stencil, int percent, const Test& holds) {
  return share_holds(first_colour(stencil), percent, holds) &&
         share_holds(second_colour(stencil), percent, holds);
}

/// Whether the pixel can be the lamp's, under a layer of any colour and at most that opacity.
bool fits_under(const Stencil::Point& point, const Rgb& seen, int veil_percent) {
  for (std::size_t channel = 0; channel < seen.size(); ++channel) {
    const int least = point.low[channel] * (100 - veil_percent) / 100;
    const int most = point.high[channel] + (255 - point.high[channel]) * veil_percent / 100;
    if (seen[channel] < least - kLevelSlack || seen[channel] > most + kLevelSlack) return false;
  }
  return true;
}

/// Whether the pixel can be the lamp's under a black, grey or white layer that leaves a fifth of
/// it. Such a layer keeps the hue.
bool has_same_hue(const Stencil::Point& point, const Rgb& seen) {
  constexpr float kGreyChroma = 30;
  constexpr float kCosineOfHueSlack = 0.95F;
  const auto chroma = [](const Rgb& colour) {
    return std::array{(2 * colour[0] - colour[1] - colour[2]) / std::sqrt(6.0F),
                      (colour[1] - colour[2]) / std::sqrt(2.0F)};
  };
  if (!fits_under(point, seen, 80)) return false;
  const auto [x, y] = chroma(point.low);
  const auto [seen_x, seen_y] = chroma(seen);
  const float strength = std::hypot(x, y);
  const float seen_strength = std::hypot(seen_x, seen_y);
  if (strength < kGreyChroma) return seen_strength < kGreyChroma;
  return seen_strength >= 0.18F * strength &&
         x * seen_x + y * seen_y >= kCosineOfHueSlack * strength * seen_strength;
}

Rgb median_of(const Sighting& seen, PointRange points) {
  Rgb median{};
  const int count = points.end - points.begin;
  for (std::size_t channel = 0; channel < median.size(); ++channel) {
    std::array<std::uint8_t, Stencil::kMostPoints> levels{};
    for (int index = 0; index < count; ++index) levels[index] = seen[points.begin + index][channel];
    std::nth_element(levels.begin(), levels.begin() + count / 2, levels.begin() + count);
    median[channel] = levels[count / 2];
  }
  return median;
}

/// Whether the ink has a shape: it differs from that share of the gaps, or has its two colours.
bool stands_out(const Stencil& stencil, const Sighting& seen, int percent_of_gaps) {
  const Rgb ink = median_of(seen, first_colour(stencil));
  if (stencil.ink_end > stencil.first_end) {
    return distance(ink, median_of(seen, second_colour(stencil))) > kPlainContrast;
  }
  return share_holds({stencil.ink_end, stencil.gaps_end}, percent_of_gaps,
                     [&](int index) { return distance(ink, seen[index]) > kPlainContrast; });
}

}  // namespace

int distance(const Rgb& a, const Rgb& b) {
  return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

bool shows_lamp(const Stencil& stencil, const Sighting& seen) {
  constexpr int kEnough = 55;
  const auto as_designed = [&](int index) {
    return fits_under(stencil.points[index], seen[index], 0);
  };
  const auto veiled = [&](int index) {
    return fits_under(stencil.points[index], seen[index], 25) ||
           has_same_hue(stencil.points[index], seen[index]);
  };
  return both_colours_hold(stencil, kEnough, as_designed) ||
         (both_colours_hold(stencil, kEnough, veiled) && stands_out(stencil, seen, 40));
}

bool is_surely_lamp(const Stencil& stencil, const Sighting& seen) {
  constexpr int kNearlyOpaque = 40;
  const auto exact = [&](int index) {
    const Stencil::Point& point = stencil.points[index];
    return distance(point.low, point.high) <= kNearlyOpaque && fits_under(point, seen[index], 0);
  };
  return both_colours_hold(stencil, 90, exact) && shows_shape(stencil, seen);
}

bool shows_shape(const Stencil& stencil, const Sighting& seen) {
  // A plain area with no gaps cannot be told from a background of its colour.
  return stencil.gaps_end > stencil.first_end && stands_out(stencil, seen, 75);
}

bool would_change(const Stencil& stencil, const Sighting& ground) {
  const auto changes = [&](int index) {
    const Stencil::Point& point = stencil.points[index];
    Rgb lit{};
    for (std::size_t channel = 0; channel < lit.size(); ++channel) {
      lit[channel] = point.low[channel] +
                     (point.high[channel] - point.low[channel]) * ground[index][channel] / 255;
    }
    return distance(lit, ground[index]) > kPlainContrast;
  };
  return share_holds({0, stencil.ink_end}, 40, changes);
}

bool look_alike(const Stencil& stencil, const Sighting& a, const Sighting& b) {
  constexpr int kSameLevel = 3;
  return share_holds({0, stencil.gaps_end}, 90,
                     [&](int index) { return distance(a[index], b[index]) <= kSameLevel; });
}

}  // namespace steadylight::guard
