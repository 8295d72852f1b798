#include "app/prepare/stencil_maker.h"

#include <algorithm>
#include <numeric>

#include "app/prepare/cutout_picture.h"

namespace steadylight::app {
namespace {

using guard::Rgb;
using guard::Stencil;

/// A lamp with fewer pixels that can be checked is left alone.
constexpr std::size_t kFewestInkPixels = 6;
constexpr int kFaintestInk = 40;
constexpr int kStrongestGap = 16;

/// A lamp over black and over white.
class LampPixels {
 public:
  LampPixels(const scene::Cutout& lamp, const PixelRect& box)
      : box_(box),
        low_(draw_cutout(lamp, box, {0, 0, 0, 1})),
        high_(draw_cutout(lamp, box, {1, 1, 1, 1})) {}

  std::uint32_t size() const { return low_.pixels.size(); }
  Rgb colour(std::uint32_t pixel) const { return rgb_of(low_.pixels[pixel]); }

  /// How much the lamp says about the pixel: 255 where it is opaque, and 0 where it is clear.
  int strength(std::uint32_t pixel) const {
    const Rgb low = colour(pixel);
    const Rgb high = rgb_of(high_.pixels[pixel]);
    return 255 -
           std::clamp(std::min({high[0] - low[0], high[1] - low[1], high[2] - low[2]}), 0, 255);
  }

  Stencil::Point point(std::uint32_t pixel) const {
    return {static_cast<std::uint16_t>(box_.left + pixel % box_.width()),
            static_cast<std::uint16_t>(box_.top + pixel / box_.width()), colour(pixel),
            rgb_of(high_.pixels[pixel])};
  }

 private:
  static Rgb rgb_of(std::uint32_t pixel) {
    return {static_cast<std::uint8_t>(pixel >> 16), static_cast<std::uint8_t>(pixel >> 8),
            static_cast<std::uint8_t>(pixel)};
  }

  PixelRect box_;
  Pixmap low_;
  Pixmap high_;
};

/// Leaves out the edges and a glow, and is not misled by a few pixels that are stronger.
int least_ink_strength(const LampPixels& pixels) {
  std::array<std::size_t, 256> counts{};
  for (std::uint32_t pixel = 0; pixel < pixels.size(); ++pixel) ++counts[pixels.strength(pixel)];
  const std::size_t inked = std::accumulate(counts.begin() + kFaintestInk, counts.end(), 0UL);
  std::size_t wanted = std::max(2 * kFewestInkPixels, inked / 20);
  int strength = 255;
  while (strength > kFaintestInk && counts[strength] < wanted) wanted -= counts[strength--];
  return std::max(strength * 9 / 10, kFaintestInk);
}

/// One of the pixels of the most common colour, among those that `counts`.
template <typename Counts>
std::optional<Rgb> commonest_colour(const LampPixels& pixels, std::span<const std::uint32_t> ink,
                                    const Counts& counts) {
  std::array<std::uint32_t, 512> bins{};
  std::uint32_t most = 0;
  std::optional<Rgb> commonest;
  for (const std::uint32_t pixel : ink) {
    const Rgb colour = pixels.colour(pixel);
    std::uint32_t& bin = bins[(colour[0] >> 5) * 64 + (colour[1] >> 5) * 8 + (colour[2] >> 5)];
    if (!counts(colour) || ++bin <= most) continue;
    most = bin;
    commonest = colour;
  }
  return commonest;
}

/// Takes the pixels of a second colour out of `ink`. A symbol may be small beside its plate, and
/// still be what the driver reads.
std::vector<std::uint32_t> split_second_colour(const LampPixels& pixels,
                                               std::vector<std::uint32_t>& ink) {
  constexpr int kOtherColour = 80;
  const Rgb first = *commonest_colour(pixels, ink, [](const Rgb&) { return true; });
  const auto second = commonest_colour(pixels, ink, [&](const Rgb& colour) {
    return guard::distance(colour, first) > kOtherColour;
  });
  const auto is_near = [&](const Rgb& wanted) {
    return [&pixels, wanted](std::uint32_t pixel) {
      return guard::distance(pixels.colour(pixel), wanted) <= kOtherColour / 3;
    };
  };
  std::vector<std::uint32_t> taken;
  if (second) std::ranges::copy_if(ink, std::back_inserter(taken), is_near(*second));
  if (taken.size() < std::max(2 * kFewestInkPixels, ink.size() / 100)) return {};
  std::erase_if(ink, std::not_fn(is_near(first)));
  return taken;
}

/// Adds up to `most` of the pixels, spread over all. Returns the new count of points.
std::uint8_t add_points(const LampPixels& pixels, std::span<const std::uint32_t> from,
                        std::size_t most, std::uint8_t count, Stencil& stencil) {
  const std::size_t wanted = std::min(most, from.size());
  for (std::size_t part = 0; part < wanted; ++part) {
    const std::size_t begin = part * from.size() / wanted;
    const std::size_t length = (part + 1) * from.size() / wanted - begin;
    // Steps of the golden ratio keep the points of a box from lining up in one column.
    const std::size_t offset = length * (part * 618 % 1000) / 1000;
    stencil.points[count++] = pixels.point(from[begin + offset]);
  }
  return count;
}

}  // namespace

PixelRect stencil_box(const scene::Cutout& lamp, int width, int height) {
  constexpr int kRoomForGaps = 2;
  return lamp.bounded ? pixels_around(lamp.ink, kRoomForGaps, width, height) : PixelRect{};
}

Stencil make_stencil(const scene::Cutout& lamp, int width, int height) {
  const PixelRect box = stencil_box(lamp, width, height);
  if (box.empty()) return {};
  const LampPixels pixels(lamp, box);
  const int least = least_ink_strength(pixels);
  std::vector<std::uint32_t> ink;
  std::vector<std::uint32_t> gaps;
  for (std::uint32_t pixel = 0; pixel < pixels.size(); ++pixel) {
    const int strength = pixels.strength(pixel);
    if (strength >= least) ink.push_back(pixel);
    if (strength <= kStrongestGap) gaps.push_back(pixel);
  }
  if (ink.size() < kFewestInkPixels) return {};

  Stencil stencil{.width = width, .height = height};
  const std::vector<std::uint32_t> second = split_second_colour(pixels, ink);
  const std::size_t each = Stencil::kMostInk / (second.empty() ? 1 : 2);
  stencil.first_end = add_points(pixels, ink, each, 0, stencil);
  stencil.ink_end = add_points(pixels, second, each, stencil.first_end, stencil);
  stencil.gaps_end =
      add_points(pixels, gaps, Stencil::kMostPoints - Stencil::kMostInk, stencil.ink_end, stencil);
  // The box of the points, since that of the paint may hold a wide glow.
  stencil.box = {width, height, 0, 0};
  for (const Stencil::Point& point : std::span(stencil.points).first(stencil.ink_end)) {
    stencil.box = {
        std::min<int>(stencil.box.left, point.x), std::min<int>(stencil.box.top, point.y),
        std::max(stencil.box.right, point.x + 1), std::max(stencil.box.bottom, point.y + 1)};
  }
  return stencil;
}

}  // namespace steadylight::app
