#include "geometry/coverage.h"

#include <algorithm>
#include <climits>
#include <utility>

namespace steadylight {

void Coverage::clear() {
  strips.clear();
  alphas.clear();
}

BandRange Coverage::bands() const {
  return empty() ? BandRange{} : BandRange{strips.front().band, strips.back().band + 1};
}

PixelRect Coverage::bounds() const {
  if (empty()) return {};
  int left = INT_MAX;
  int right = 0;
  for (const Strip& strip : strips) {
    const int origin = strip.column * kTileCells;
    left = std::min(left, origin + std::countr_zero(strip.cells()));
    right = std::max(right, origin + kTileCells - std::countl_zero(strip.cells()));
  }
  return {left * kCellWidth, bands().begin * kCellHeight, right * kCellWidth,
          bands().end * kCellHeight};
}

std::span<const Strip> Coverage::strips_in(BandRange range) const {
  const auto above = [](const Strip& strip, int band) { return strip.band < band; };
  const auto begin = std::lower_bound(strips.begin(), strips.end(), range.begin, above);
  return {begin, std::lower_bound(begin, strips.end(), range.end, above)};
}

BandRange Coverage::replace(BandRange range, const Coverage& fresh,
                            std::vector<CellAlphas>& scratch) {
  const std::span<const Strip> old = strips_in(range);
  const auto first = strips.begin() + (old.data() - strips.data());
  const auto place = strips.erase(first, first + std::ssize(old));
  BandRange moved = range;
  if (alphas.size() + fresh.alphas.size() > alphas.capacity()) {
    scratch.assign(alphas.begin(), alphas.end());
    alphas.clear();
    for (Strip& strip : strips) {
      const auto own = scratch.begin() + std::exchange(strip.first_alphas, alphas.size());
      alphas.insert(alphas.end(), own, own + std::popcount(strip.partial));
    }
    if (const std::size_t needed = alphas.size() + fresh.alphas.size();
        alphas.capacity() < needed * 2)
      alphas.reserve(needed * 4);
    moved = moved.united(bands());
  }
  const auto added = strips.insert(place, fresh.strips.begin(), fresh.strips.end());
  for (Strip& strip : std::span(added, fresh.strips.size())) strip.first_alphas += alphas.size();
  alphas.insert(alphas.end(), fresh.alphas.begin(), fresh.alphas.end());
  return moved;
}

void StripBuffer::move_to(Coverage& coverage) {
  if (const std::uint32_t shift = coverage.alphas.size(); shift != 0) {
    for (std::uint32_t i = 0; i < strip_count_; ++i) strips_[i].first_alphas += shift;
  }
  coverage.strips.insert(coverage.strips.end(), strips_.begin(), strips_.begin() + strip_count_);
  coverage.alphas.insert(coverage.alphas.end(), alphas_.begin(), alphas_.begin() + alpha_count_);
  strip_count_ = alpha_count_ = 0;
}

void StripBuffer::grow() {
  strip_room_ = std::max(strip_room_, 2 * strip_count_ + 16);
  alpha_room_ = std::max(alpha_room_, 2 * (alpha_count_ + kTileCells));
  strips_.resize(strip_room_);
  alphas_.resize(alpha_room_);
}

}  // namespace steadylight
