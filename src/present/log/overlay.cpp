#include "steadylight/present/overlay.h"

#include <algorithm>
#include <cstring>

#include "base/rect_math.h"
#include "present/output/framebuffer.h"

namespace steadylight::present {
namespace {

constexpr std::uint32_t kOverlayDamage = 0xffff00ff;
constexpr std::uint32_t kOverlayGround = 0xff202020;
constexpr std::uint32_t kOverlayOnTime = 0xff40d060;
constexpr std::uint32_t kOverlayLate = 0xffff4040;
constexpr std::uint32_t kOverlayText = 0xffffffff;
constexpr int kBarWidth = 2;
constexpr int kGraphHeight = 60;
constexpr int kDotSize = 3;
constexpr int kTextHeight = 7 * kDotSize;

/// Five rows of three dots, one octal digit a row.
constexpr int dots_of(char letter) {
  constexpr std::array kDigits = {075557, 026227, 071747, 071717, 055711,
                                  074717, 074757, 071111, 075757, 075717};
  if (letter >= '0' && letter <= '9') return kDigits[letter - '0'];
  return letter == '.'   ? 000002
         : letter == '/' ? 011244
         : letter == 'M' ? 057555
         : letter == 'S' ? 034216
                         : 0;
}

PixelRect inside(const PixelView& pixels, const PixelRect& area) {
  return intersection(area, {0, 0, pixels.width, pixels.height});
}

void paint_solid(const PixelView& pixels, const PixelRect& wanted, std::uint32_t color) {
  const PixelRect area = inside(pixels, wanted);
  const std::uint16_t narrow = (color >> 8 & 0xf800) | (color >> 5 & 0x7e0) | (color >> 3 & 0x1f);
  for (int y = area.top; y < area.bottom && !area.empty(); ++y) {
    if (pixels.layout == PixelLayout::Rgb565) {
      std::fill_n(reinterpret_cast<std::uint16_t*>(pixels.row(y)) + area.left, area.width(),
                  narrow);
    } else {
      std::fill_n(reinterpret_cast<std::uint32_t*>(pixels.row(y)) + area.left, area.width(), color);
    }
  }
}

/// Paints an area, and keeps what it held in `covered`.
void cover(const PixelView& pixels, const PixelRect& wanted, std::uint32_t color, auto& covered) {
  const PixelRect area = inside(pixels, wanted);
  if (area.empty()) return;
  const std::size_t size = bytes_per_pixel(pixels.layout);
  covered.areas.push_back(area);
  for (int y = area.top; y < area.bottom; ++y) {
    covered.bytes.insert(covered.bytes.end(), pixels.row(y) + area.left * size,
                         pixels.row(y) + area.right * size);
  }
  paint_solid(pixels, area, color);
}

void paint_text(const PixelView& pixels, std::string_view text) {
  int left = kDotSize;
  for (const char letter : text) {
    for (int dot = 0; dot < 15; ++dot) {
      if ((dots_of(letter) >> (14 - dot) & 1) == 0) continue;
      const int x = left + dot % 3 * kDotSize;
      const int y = (1 + dot / 3) * kDotSize;
      paint_solid(pixels, {x, y, x + kDotSize, y + kDotSize}, kOverlayText);
    }
    left += 4 * kDotSize;
  }
}

}  // namespace

void Overlay::note_frame(Duration work, Duration period, bool late) {
  const double share = std::clamp(to_seconds(work) / to_seconds(period), 0.0, 1.0);
  bars_[frames_++ % bars_.size()] = {work, static_cast<float>(share), late};
}

void Overlay::paint(const BackBuffer& buffer, std::span<const PixelRect> damage) {
  Covered& covered = covered_.at(buffer.index);
  for (const auto& [left, top, right, bottom] : damage) {
    for (const PixelRect& side : {PixelRect{left, top, right, top + 1},
                                  {left, bottom - 1, right, bottom},
                                  {left, top, left + 1, bottom},
                                  {right - 1, top, right, bottom}}) {
      cover(buffer.pixels, side, kOverlayDamage, covered);
    }
  }
  paint_graph(buffer.pixels, covered);
}

void Overlay::paint_graph(const PixelView& pixels, Covered& covered) const {
  constexpr int kBottom = kTextHeight + kGraphHeight;
  cover(pixels, {0, 0, static_cast<int>(bars_.size()) * kBarWidth, kBottom}, kOverlayGround,
        covered);
  Duration worst{};
  for (std::size_t i = 0; i < bars_.size(); ++i) {
    const Bar& bar = bars_[(frames_ + i) % bars_.size()];
    const int left = static_cast<int>(i) * kBarWidth;
    const int height = std::max(static_cast<int>(bar.share * kGraphHeight), 1);
    paint_solid(pixels, {left, kBottom - height, left + kBarWidth, kBottom},
                bar.late ? kOverlayLate : kOverlayOnTime);
    worst = std::max(worst, bar.work);
  }
  const Duration newest = bars_[(frames_ + bars_.size() - 1) % bars_.size()].work;
  const auto shown = [](Duration work) { return std::clamp(1000 * to_seconds(work), 0.0, 999.0); };
  paint_text(pixels, fmt::format("{:.2f} / {:.2f} MS", shown(newest), shown(worst)));
}

void Overlay::erase(const BackBuffer& buffer) {
  Covered& covered = covered_.at(buffer.index);
  const std::size_t size = bytes_per_pixel(buffer.pixels.layout);
  const std::byte* end = covered.bytes.data() + covered.bytes.size();
  // Last first, since the areas overlap. At age 0 it may be other memory, and is drawn whole
  // anyway.
  for (auto area = covered.areas.rbegin(); area != covered.areas.rend() && buffer.age > 0; ++area) {
    for (int y = area->bottom - 1; y >= area->top; --y) {
      end -= area->width() * size;
      std::memcpy(buffer.pixels.row(y) + area->left * size, end, area->width() * size);
    }
  }
  covered.areas.clear();
  covered.bytes.clear();
}

}  // namespace steadylight::present
