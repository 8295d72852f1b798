#include "geometry/clip.h"

#include <algorithm>

#include "geometry/strip_writer.h"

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

void clip_coverage(Coverage& shape, const Coverage& clip, bool inverted, StripBuffer& scratch) {
  ClipCursor cursor(clip.strips_in(shape.bands()), inverted);
  const auto untouched = [probe = cursor](const Strip& strip) mutable {
    return (strip.cells() & ~probe.at(strip).solid) == 0;
  };
  if (std::all_of(shape.strips.begin(), shape.strips.end(), untouched)) return;
  for (const Strip& strip : shape.strips) {
    const Strip window = cursor.at(strip);
    StripWriter clipped(scratch, strip.band, strip.column);
    const CellMask solid = strip.solid & window.solid;
    clipped.add_solid(solid);
    for (CellMask left = strip.cells() & window.cells() & ~solid; left != 0;) {
      const int cell = take_first_cell(left);
      const CellAlphas& own =
          (strip.solid >> cell & 1) != 0 ? kFullCell : shape.alphas[strip.alphas_index(cell)];
      clipped.add(cell,
                  (window.solid >> cell & 1) != 0
                      ? own
                      : multiply_alphas(own, clip.alphas[window.alphas_index(cell)], inverted));
    }
    clipped.finish();
  }
  shape.clear();
  scratch.move_to(shape);
}

}  // namespace steadylight
