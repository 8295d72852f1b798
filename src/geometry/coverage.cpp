#include "geometry/coverage.h"

#include <algorithm>
#include <climits>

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

void Coverage::keep_above(int band) {
  const std::size_t kept = strips_in({0, band}).size();
  if (kept < strips.size()) alphas.resize(strips[kept].first_alphas);
  strips.resize(kept);
}

void Coverage::append(const Coverage& other, BandRange range) {
  const std::span<const Strip> part = other.strips_in(range);
  if (part.empty()) return;
  const std::uint32_t first = part.front().first_alphas;
  const std::uint32_t end = part.back().first_alphas + std::popcount(part.back().partial);
  const std::uint32_t shift = alphas.size() - first;
  for (auto strip = strips.insert(strips.end(), part.begin(), part.end()); strip != strips.end();
       ++strip)
    strip->first_alphas += shift;
  alphas.insert(alphas.end(), other.alphas.begin() + first, other.alphas.begin() + end);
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
