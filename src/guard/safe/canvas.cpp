#include "guard/safe/canvas.h"

#include <algorithm>
#include <cmath>

#include "base/rect_math.h"
#include "guard/safe/layout.h"

namespace steadylight::guard {
namespace {

/// Not black, so that a driver can tell it from a display that is off.
constexpr Ink kSafeGround{14, 18, 26};

std::uint32_t pack_ink(const Ink& ink, PixelLayout layout) {
  const auto level = [&](std::size_t channel) {
    return std::min(static_cast<std::uint32_t>(ink[channel] + 0.01F), 255U);
  };
  if (layout == PixelLayout::Rgb565)
    return level(0) >> 3 << 11 | level(1) >> 2 << 5 | level(2) >> 3;
  return 0xff000000 | level(0) << 16 | level(1) << 8 | level(2);
}

void fill_span(const PixelView& target, int x, int y, int count, std::uint32_t pixel) {
  if (target.layout == PixelLayout::Rgb565) {
    std::fill_n(reinterpret_cast<std::uint16_t*>(target.row(y)) + x, count, pixel);
  } else {
    std::fill_n(reinterpret_cast<std::uint32_t*>(target.row(y)) + x, count, pixel);
  }
}

Ink faded(const Ink& ink, float share) {
  return {ink[0] * share, ink[1] * share, ink[2] * share};
}

/// The source pixels that make one target pixel, along one axis.
struct Taps {
  int first = 0;
  std::vector<float> weights;
};

/// A tent filter, which copies when the lengths are equal.
std::vector<Taps> taps_between(int source, int target) {
  const float ratio = static_cast<float>(source) / static_cast<float>(target);
  const float radius = std::max(ratio, 1.0F);
  std::vector<Taps> all(target);
  for (int place = 0; place < target; ++place) {
    const float centre = (static_cast<float>(place) + 0.5F) * ratio - 0.5F;
    Taps& taps = all[place];
    taps.first = std::clamp(static_cast<int>(std::floor(centre - radius)) + 1, 0, source - 1);
    float sum = 0;
    for (int tap = taps.first; tap < source && static_cast<float>(tap) < centre + radius; ++tap) {
      sum += taps.weights.emplace_back(radius - std::abs(static_cast<float>(tap) - centre));
    }
    for (float& weight : taps.weights) weight /= sum;
  }
  return all;
}

float sample_plane(const Picture& picture, int plane, const Taps& across, const Taps& down) {
  float sum = 0;
  std::size_t row = static_cast<std::size_t>(plane) * picture.height + down.first;
  for (const float row_weight : down.weights) {
    const char* level = picture.bytes.data() + row++ * picture.width + across.first;
    for (const float weight : across.weights) {
      sum += row_weight * weight * static_cast<std::uint8_t>(*level++);
    }
  }
  return sum;
}

/// The longest words first. Empty if a part of the text has no word.
std::vector<const Picture*> spell(const Lettering& lettering, std::string_view text) {
  std::vector<const Picture*> masks;
  while (!text.empty()) {
    const Lettering::Word* longest = nullptr;
    for (const Lettering::Word& word : lettering.words) {
      if (text.starts_with(word.text) && word.text.size() > (longest ? longest->text.size() : 0))
        longest = &word;
    }
    if (!longest) return {};
    masks.push_back(&longest->mask);
    text.remove_prefix(longest->text.size());
  }
  return masks;
}

/// From a point to the line from (x0, y0) to (x1, y1).
float distance_to_line(float x, float y, const std::array<float, 4>& line) {
  const auto [x0, y0, x1, y1] = line;
  const float along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) /
                      ((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0));
  const float share = std::clamp(along, 0.0F, 1.0F);
  const float across_x = x - std::lerp(x0, x1, share);
  const float across_y = y - std::lerp(y0, y1, share);
  return std::sqrt(across_x * across_x + across_y * across_y);
}

}  // namespace

SafeCanvas::SafeCanvas(const PixelView& target) : target_(target) {
  fill({0, 0, target.width, target.height}, kSafeGround);
}

PixelRect SafeCanvas::inside(const PixelRect& box) const {
  return intersection(box, {0, 0, target_.width, target_.height});
}

void SafeCanvas::blend(int x, int y, const Ink& colour, float cover) const {
  if (cover <= 0) return;
  Ink blended = faded(kSafeGround, std::max(1 - cover, 0.0F));
  for (std::size_t channel = 0; channel < blended.size(); ++channel)
    blended[channel] += colour[channel];
  fill_span(target_, x, y, 1, pack_ink(blended, target_.layout));
}

void SafeCanvas::fill(const PixelRect& box, const Ink& ink) const {
  const PixelRect area = inside(box);
  for (int y = area.top; y < area.bottom && !area.empty(); ++y) {
    fill_span(target_, area.left, y, area.width(), pack_ink(ink, target_.layout));
  }
}

void SafeCanvas::picture(const Picture& picture, const PixelRect& box, const Ink& ink) const {
  const PixelRect area = inside(box);
  if (area.empty() || picture.bytes.empty()) return;
  const std::vector<Taps> columns = taps_between(picture.width, box.width());
  const std::vector<Taps> rows = taps_between(picture.height, box.height());
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) {
      const auto level = [&](int plane) {
        return sample_plane(picture, plane, columns[x - box.left], rows[y - box.top]);
      };
      const float cover = level(picture.planes - 1) / 255;
      blend(x, y, picture.planes == 1 ? faded(ink, cover) : Ink{level(0), level(1), level(2)},
            cover);
    }
  }
}

bool SafeCanvas::text(const Lettering& lettering, std::string_view text, const PixelRect& box,
                      const Ink& ink) const {
  const std::vector<const Picture*> masks = spell(lettering, text);
  float aspect = 0;
  for (const Picture* mask : masks) aspect += mask->aspect();
  if (aspect == 0) return false;
  const float height =
      std::min(static_cast<float>(box.height()), static_cast<float>(box.width()) / aspect);
  PixelRect place = centred_in(box, static_cast<int>(aspect * height), static_cast<int>(height));
  for (const Picture* mask : masks) {
    place.right = place.left + static_cast<int>(std::lround(mask->aspect() * height));
    picture(*mask, place, ink);
    place.left = place.right;
  }
  return true;
}

void SafeCanvas::dashes(const PixelRect& box, const Ink& ink) const {
  const int length = std::min(box.height(), box.width()) / 4;
  const PixelRect both = centred_in(box, length * 5 / 2, std::max(length / 4, 1));
  fill({both.left, both.top, both.left + length, both.bottom}, ink);
  fill({both.right - length, both.top, both.right, both.bottom}, ink);
}

void SafeCanvas::warning_sign(const PixelRect& box, const Ink& ink) const {
  // A triangle and an exclamation mark, in a square of side 1.
  constexpr std::array<std::array<float, 4>, 5> kLines{{{0.5F, 0.12F, 0.95F, 0.9F},
                                                        {0.95F, 0.9F, 0.05F, 0.9F},
                                                        {0.05F, 0.9F, 0.5F, 0.12F},
                                                        {0.5F, 0.42F, 0.5F, 0.62F},
                                                        {0.5F, 0.75F, 0.5F, 0.76F}}};
  constexpr float kHalfWidth = 0.034F;
  const PixelRect area = inside(box);
  const auto side = static_cast<float>(box.height());
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) {
      float nearest = 1;
      for (const auto& line : kLines) {
        nearest = std::min(nearest,
                           distance_to_line((static_cast<float>(x - box.left) + 0.5F) / side,
                                            (static_cast<float>(y - box.top) + 0.5F) / side, line));
      }
      const float cover = std::min((kHalfWidth - nearest) * side + 0.5F, 1.0F);
      blend(x, y, faded(ink, cover), cover);
    }
  }
}

}  // namespace steadylight::guard
