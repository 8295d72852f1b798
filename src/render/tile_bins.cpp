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

}  // namespace

void TileBins::reset(CellGrid grid) {
  grid_ = grid;
  bins_.resize(grid.tiles());
  for (std::vector<Entry>& bin : bins_) bin.clear();
}

void TileBins::add(const Mark& mark) {
  constexpr std::size_t kFirstCapacity = 8;
  for (const Strip& strip : mark.coverage->strips) {
    std::vector<Entry>& bin = bins_[grid_.tile_index(strip.band, strip.column)];
    const Entry entry{mark.order, &mark, &strip};
    if (bin.capacity() == 0) bin.reserve(kFirstCapacity);
    if (bin.empty() || bin.back().order < mark.order) {
      bin.push_back(entry);
    } else {
      bin.insert(after_order(bin, mark.order), entry);
    }
  }
}

void TileBins::remove(const Mark& mark) {
  for (const Strip& strip : mark.coverage->strips) {
    std::vector<Entry>& bin = bins_[grid_.tile_index(strip.band, strip.column)];
    bin.erase(after_order(bin, mark.order) - 1);
  }
}

}  // namespace steadylight::render
