#include "displaylist/damage.h"

#include <algorithm>

namespace steadylight::displaylist {

void Damage::add(const Coverage& coverage) {
  if (whole_) return;
  for (const Strip& strip : coverage.strips) tile_of(strip) |= strip.cells();
  whole_ = coverage.strips.size() == tiles_.size() &&
           pixels() == std::int64_t{grid_.width()} * grid_.height();
}

void Damage::add_difference(const Coverage& before, const Coverage& after, BandRange bands) {
  std::span<const Strip> old = before.strips_in(bands);
  for (const Strip& now : after.strips_in(bands)) {
    for (; !old.empty() && old[0].place() < now.place(); old = old.subspan(1))
      tile_of(old[0]) |= old[0].cells();
    Strip was;
    if (!old.empty() && old[0].place() == now.place()) {
      was = old[0];
      old = old.subspan(1);
    }
    CellMask differing = (was.solid ^ now.solid) | (was.partial ^ now.partial);
    for (CellMask shared = was.partial & now.partial; shared != 0;) {
      const int cell = take_first_cell(shared);
      const bool differs =
          before.alphas[was.alphas_index(cell)] != after.alphas[now.alphas_index(cell)];
      differing |= CellMask{differs} << cell;
    }
    tile_of(now) |= differing;
  }
  for (const Strip& gone : old) tile_of(gone) |= gone.cells();
}

void Damage::add(const PixelRect& rect) {
  const CellGrid end = CellGrid::covering(rect.right, rect.bottom);
  for (int column = 0; column < end.tiles_across(); ++column) {
    const int first = std::max(rect.left / kCellWidth - column * kTileCells, 0);
    const int last = std::min(end.cells_across - column * kTileCells, kTileCells);
    for (int band = rect.top / kCellHeight; first < last && band < end.bands; ++band)
      tiles_[grid_.tile_index(band, column)] |= cell_range(first, last);
  }
}

void Damage::add(const Damage& other) {
  for (std::size_t i = 0; i < tiles_.size(); ++i) tiles_[i] |= other.tiles_[i];
}

void Damage::clear() {
  whole_ = false;
  std::fill(tiles_.begin(), tiles_.end(), 0);
}

bool Damage::empty() const {
  return std::all_of(tiles_.begin(), tiles_.end(), [](CellMask cells) { return cells == 0; });
}

std::int64_t Damage::pixels() const {
  std::int64_t cells = 0;
  for (const CellMask tile : tiles_) cells += std::popcount(tile);
  return cells * kCellPixels;
}

void Damage::rects(std::size_t limit, std::vector<PixelRect>& rects) const {
  rects.clear();
  if (limit == 0) return;
  const int bands_each =
      (grid_.bands - 1) / static_cast<int>(std::min<std::size_t>(limit, grid_.bands)) + 1;
  const int across = grid_.tiles_across();
  for (int first = 0; first < grid_.bands; first += bands_each) {
    PixelRect cells{grid_.cells_across, grid_.bands, 0, 0};
    for (int band = first; band < std::min(first + bands_each, grid_.bands); ++band) {
      for (int column = 0; column < across; ++column) {
        const CellMask tile = tiles_[band * across + column];
        if (tile == 0) continue;
        cells = {std::min(cells.left, column * kTileCells + std::countr_zero(tile)),
                 std::min(cells.top, band),
                 std::max(cells.right, (column + 1) * kTileCells - std::countl_zero(tile)),
                 band + 1};
      }
    }
    if (cells.empty()) continue;
    rects.push_back({cells.left * kCellWidth, cells.top * kCellHeight, cells.right * kCellWidth,
                     cells.bottom * kCellHeight});
  }
}

void DamageHistory::reset(CellGrid grid) {
  missed_ = Damage(grid);
  frames_.fill(missed_);
  count_ = 0;
}

const Damage& DamageHistory::advance(const Damage& frame, int age) {
  frames_[++count_ % kFrames] = frame;
  if (age == 1 && count_ > 1) return latest();
  missed_ = frame;
  const auto behind = static_cast<std::size_t>(age);
  if (age <= 0 || behind > kFrames || behind >= count_) {
    missed_.add_everything();
  } else {
    for (std::size_t i = 1; i < behind; ++i) missed_.add(frames_[(count_ - i) % kFrames]);
  }
  return missed_;
}

}  // namespace steadylight::displaylist
