#include "render/tile_bins.h"

#include <algorithm>

namespace steadylight::render {
namespace {

/// From the front, since what moves is mostly drawn last.
auto after_order(std::vector<TileBins::Entry>& bin, std::uint32_t order) {
  auto place = bin.end();
  while (place != bin.begin() && place[-1].order > order) --place;
  return place;
}

TileBins::Entry entry_of(const Mark& mark, const Strip& strip) {
  return {{strip.partial, strip.solid, mark.coverage->alphas.data() + strip.first_alphas},
          &mark,
          mark.order};
}

}  // namespace

void TileBins::reset(CellGrid grid, std::span<const Mark* const> marks) {
  constexpr std::size_t kFirstCapacity = 8;
  grid_ = grid;
  bins_.resize(grid.tiles());
  for (std::vector<Entry>& bin : bins_) {
    bin.clear();
    bin.reserve(kFirstCapacity);
  }
  for (const Mark* mark : marks) {
    for (const Strip& strip : mark->coverage->strips)
      bins_[grid.tile_index(strip.band, strip.column)].emplace_back() = entry_of(*mark, strip);
  }
}

void TileBins::add(const Mark& mark) {
  for (const Strip& strip : mark.coverage->strips) {
    std::vector<Entry>& bin = bins_[grid_.tile_index(strip.band, strip.column)];
    const auto after = after_order(bin, mark.order);
    (after == bin.end() ? bin.emplace_back() : *bin.emplace(after)) = entry_of(mark, strip);
  }
}

void TileBins::remove(const Mark& mark) {
  for (const Strip& strip : mark.coverage->strips) {
    std::vector<Entry>& bin = bins_[grid_.tile_index(strip.band, strip.column)];
    bin.erase(after_order(bin, mark.order) - 1);
  }
}

void TileBins::renew(const Mark& mark, BandRange bands) {
  if (bands.empty()) return;
  std::span<const Strip> strips = mark.coverage->strips_in(bands);
  for (int tile = grid_.tile_index(bands.begin, 0); tile < grid_.tile_index(bands.end, 0); ++tile) {
    std::vector<Entry>& bin = bins_[tile];
    const auto after = after_order(bin, mark.order);
    const bool was_here = after != bin.begin() && after[-1].order == mark.order;
    if (strips.empty() || grid_.tile_index(strips[0].band, strips[0].column) != tile) {
      if (was_here) bin.erase(after - 1);
      continue;
    }
    *(was_here ? after - 1 : bin.emplace(after)) = entry_of(mark, strips[0]);
    strips = strips.subspan(1);
  }
}

}  // namespace steadylight::render
