#include "geometry/coverage.h"

#include <algorithm>
#include <climits>

namespace steadylight {
namespace {

CellAlphas multiply_alphas(const CellAlphas& one, const CellAlphas& other, bool invert_other) {
  const std::uint8_t flip = invert_other ? 0xff : 0;
  CellAlphas product;
  for (int i = 0; i < kCellPixels; ++i) {
    const auto wide = static_cast<std::uint16_t>(one.alpha[i] * (other.alpha[i] ^ flip) + 128);
    product.alpha[i] = static_cast<std::uint16_t>(wide + (wide >> 8)) >> 8;
  }
  return product;
}

/// Gives, for strips in rising order, the clip's strip of the same tile.
class ClipCursor {
 public:
  ClipCursor(std::span<const Strip> strips, bool inverted) : left_(strips), inverted_(inverted) {}

  Strip at(const Strip& wanted) {
    while (!left_.empty() && left_[0].place() < wanted.place()) left_ = left_.subspan(1);
    Strip found = !left_.empty() && left_[0].place() == wanted.place() ? left_[0] : Strip{};
    if (inverted_) found.solid = ~found.cells();
    return found;
  }

 private:
  std::span<const Strip> left_;
  bool inverted_;
};

}  // namespace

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
  for (Strip strip : part) {
    strip.first_alphas += alphas.size() - first;
    strips.push_back(strip);
  }
  alphas.insert(alphas.end(), other.alphas.begin() + first, other.alphas.begin() + end);
}

void clip_coverage(Coverage& shape, const Coverage& clip, bool inverted, Coverage& scratch) {
  ClipCursor cursor(clip.strips_in(shape.bands()), inverted);
  const auto untouched = [probe = cursor](const Strip& strip) mutable {
    return (strip.cells() & ~probe.at(strip).solid) == 0;
  };
  if (std::all_of(shape.strips.begin(), shape.strips.end(), untouched)) return;
  scratch.clear();
  for (const Strip& strip : shape.strips) {
    const Strip window = cursor.at(strip);
    Strip clipped = scratch.start_strip(strip.band, strip.column);
    clipped.solid = strip.solid & window.solid;
    for (CellMask left = strip.cells() & window.cells() & ~clipped.solid; left != 0;) {
      const int cell = take_first_cell(left);
      const CellAlphas& own =
          (strip.solid >> cell & 1) != 0 ? kFullCell : shape.alphas[strip.alphas_index(cell)];
      scratch.add_cell(
          clipped, cell,
          (window.solid >> cell & 1) != 0
              ? own
              : multiply_alphas(own, clip.alphas[window.alphas_index(cell)], inverted));
    }
    scratch.finish_strip(clipped);
  }
  shape = scratch;
}

}  // namespace steadylight
