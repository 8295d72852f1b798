#include "guard/monitor/lamp_watch.h"

#include <algorithm>
#include <cstring>

#include "present/chain/blit.h"

namespace steadylight::guard {
namespace {

bool is_for(const Stencil& stencil, const ShownFrame& frame) {
  const bool swaps = present::swaps_sides(frame.rotation);
  return stencil.width == (swaps ? frame.pixels.height : frame.pixels.width) &&
         stencil.height == (swaps ? frame.pixels.width : frame.pixels.height);
}

/// The board is written by another process, which may have gone wrong.
bool is_whole(const Stencil& stencil) {
  const auto is_inside = [&](const Stencil::Point& point) {
    return point.x < stencil.width && point.y < stencil.height;
  };
  return 0 < stencil.first_end && stencil.first_end <= stencil.ink_end &&
         stencil.ink_end <= stencil.gaps_end && stencil.gaps_end <= Stencil::kMostPoints &&
         std::ranges::all_of(stencil.points, is_inside);
}

Rgb read_point(const ShownFrame& frame, const Stencil& stencil, std::size_t index) {
  const int x = stencil.points[index].x;
  const int y = stencil.points[index].y;
  const PixelRect at =
      present::turned({x, y, x + 1, y + 1}, stencil.width, stencil.height, frame.rotation);
  const auto level = [](unsigned bits) { return static_cast<std::uint8_t>(bits); };
  if (frame.pixels.layout == PixelLayout::Rgb565) {
    std::uint16_t pixel = 0;
    std::memcpy(&pixel, frame.pixels.row(at.top) + at.left * sizeof pixel, sizeof pixel);
    return {level((pixel >> 11) * 255 / 31), level((pixel >> 5 & 63) * 255 / 63),
            level((pixel & 31) * 255 / 31)};
  }
  std::uint32_t pixel = 0;
  std::memcpy(&pixel, frame.pixels.row(at.top) + at.left * sizeof pixel, sizeof pixel);
  return {level(pixel >> 16), level(pixel >> 8), level(pixel)};
}

/// Whether it is more than a plain bar or plate, which a frame behind it could look just like.
bool has_own_shape(const Stencil& stencil) {
  const PixelRect& box = stencil.box;
  const auto is_within = [&](const Stencil::Point& point) {
    return point.x >= box.left && point.x < box.right && point.y >= box.top && point.y < box.bottom;
  };
  return std::count_if(stencil.points.begin() + stencil.ink_end,
                       stencil.points.begin() + stencil.gaps_end, is_within) >= 3;
}

bool is_drawn(const LampView& view) {
  return view.lit && !view.stencil.empty();
}

}  // namespace

void LampWatch::take(const LampView& view) {
  if (view.stencil != view_.stencil || view.lamp != view_.lamp) {
    dark_look_.reset();
    lit_look_.reset();
  }
  view_ = view;
  if (view.lamp >= lamps_ || !is_whole(view.stencil)) view_ = {};
}

bool LampWatch::follow(const LampBoard& board, const ShownFrame& frame) {
  const std::uint64_t before = posts_;
  const std::uint64_t posts = board.posts(slot_);
  for (std::uint64_t post = posts; post > before; --post) {
    const std::optional<LampView> view = board.view(slot_, post - 1);
    if (view && view->since > frame.time) continue;
    // The view of this frame may have been pushed out by those of later ones.
    take(view.value_or(LampView{}));
    posts_ = post;
    break;
  }
  // What happens to a lamp that is not drawn changes no pixel, so no frame need come of it. But one
  // with no stencil, as in a renderer's first frame, may well be on the display.
  if (posts_ < posts && !view_.lit && !view_.stencil.empty()) {
    if (const auto newest = board.view(slot_, posts - 1); newest && !is_drawn(*newest)) {
      take(*newest);
      posts_ = posts;
    }
  }
  const bool was_active =
      std::exchange(active_, !view_.stencil.empty() && is_for(view_.stencil, frame));
  return posts_ != before || active_ != was_active;
}

bool LampWatch::glance(const ShownFrame& frame, std::size_t turn) const {
  const Stencil& stencil = view_.stencil;
  // A fault changes nearly half of the points of one colour, so two of each seldom miss it.
  constexpr std::size_t kGlimpses = 4;
  for (std::size_t glimpse = 0; glimpse < kGlimpses; ++glimpse) {
    const std::size_t index = (turn * 5 + glimpse * stencil.ink_end / kGlimpses) % stencil.ink_end;
    if (read_point(frame, stencil, index) != seen_[index]) return true;
  }
  return false;
}

std::optional<Verdict::Fault> LampWatch::look(const LampBoard& board, const ShownFrame& frame,
                                              bool lit) {
  using enum Verdict::Fault;
  const Stencil& stencil = view_.stencil;
  for (std::size_t index = 0; index < stencil.gaps_end; ++index) {
    seen_[index] = read_point(frame, stencil, index);
  }
  if (view_.lit != lit) return Frozen;
  const auto is_like = [&](const std::optional<Sighting>& look) {
    return look && look_alike(stencil, seen_, *look);
  };
  const bool has_effect = dark_look_ && would_change(stencil, *dark_look_);
  if (lit && (!shows_lamp(stencil, seen_) || (has_effect && is_like(dark_look_)))) return Missing;
  if (!lit && !is_like(dark_look_)) {
    const bool can_tell = has_effect || has_own_shape(stencil);
    if (can_tell && is_surely_lamp(stencil, seen_)) return LitWrongly;
    if (has_effect && is_like(lit_look_) && shows_shape(stencil, seen_)) return LitWrongly;
  }
  // After a newer post, the renderer may have been drawing into these pixels.
  if (board.posts(slot_) == posts_) (lit ? lit_look_ : dark_look_) = seen_;
  return std::nullopt;
}

}  // namespace steadylight::guard
