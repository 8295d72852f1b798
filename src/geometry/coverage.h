#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "steadylight/base/pixels.h"

// Sparse strips. A picture is cut into bands of 4 rows, a band into tiles of 64 cells, and a cell
// is 8 pixels wide. One bit per cell thus describes a tile, and culling, hiding and damage are
// arithmetic on single words.
namespace steadylight {

inline constexpr int kCellWidth = 8;
inline constexpr int kCellHeight = 4;
inline constexpr int kCellPixels = kCellWidth * kCellHeight;
inline constexpr int kTileCells = 64;

/// Bit i stands for cell i of a tile, from the left.
using CellMask = std::uint64_t;

/// The cells from `begin` up to `end`, where 0 <= begin < end <= 64.
constexpr CellMask cell_range(int begin, int end) {
  return ~CellMask{0} >> (kTileCells - (end - begin)) << begin;
}

/// Returns the leftmost cell of a mask that is not empty, and takes it out.
inline int take_first_cell(CellMask& cells) {
  const int first = std::countr_zero(cells);
  cells &= cells - 1;
  return first;
}

struct CellRun {
  int first;
  int count;
};

/// Returns the leftmost run of adjacent cells of a mask that is not empty, and takes it out.
inline CellRun take_run(CellMask& cells) {
  const int first = std::countr_zero(cells);
  const CellMask rest = cells & (cells + (cells & -cells));
  const int count = std::popcount(cells ^ rest);
  cells = rest;
  return {first, count};
}

/// A picture's extent in whole cells.
struct CellGrid {
  int cells_across = 0;
  int bands = 0;

  static constexpr CellGrid covering(int width, int height) {
    return {(width + kCellWidth - 1) / kCellWidth, (height + kCellHeight - 1) / kCellHeight};
  }
  constexpr int width() const { return cells_across * kCellWidth; }
  constexpr int height() const { return bands * kCellHeight; }
  constexpr int tiles_across() const { return (cells_across + kTileCells - 1) / kTileCells; }
  constexpr int tiles() const { return tiles_across() * bands; }
  constexpr int tile_index(int band, int column) const { return band * tiles_across() + column; }
};

/// The bands from `begin` up to `end`.
struct BandRange {
  int begin = 0;
  int end = 0;

  constexpr bool empty() const { return end <= begin; }
  bool operator==(const BandRange&) const = default;
  constexpr BandRange united(BandRange other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {begin < other.begin ? begin : other.begin, end > other.end ? end : other.end};
  }
  constexpr BandRange intersected(BandRange other) const {
    return {begin > other.begin ? begin : other.begin, end < other.end ? end : other.end};
  }
};

/// How much of each pixel of a cell is covered, from 0 to 255, row by row.
struct CellAlphas {
  std::array<std::uint8_t, kCellPixels> alpha;

  bool operator==(const CellAlphas& other) const {
    const auto one = std::bit_cast<std::array<std::uint64_t, kCellHeight>>(alpha);
    const auto two = std::bit_cast<std::array<std::uint64_t, kCellHeight>>(other.alpha);
    return ((one[0] ^ two[0]) | (one[1] ^ two[1]) | (one[2] ^ two[2]) | (one[3] ^ two[3])) == 0;
  }
};

inline constexpr CellAlphas kFullCell =
    std::bit_cast<CellAlphas>(std::array<std::uint64_t, kCellHeight>{~0ULL, ~0ULL, ~0ULL, ~0ULL});

/// What a shape covers of one tile.
struct Strip {
  CellMask partial = 0;
  CellMask solid = 0;
  /// The index of the first partial cell's alphas. The others follow it.
  std::uint32_t first_alphas = 0;
  std::uint16_t band = 0;
  std::uint16_t column = 0;

  CellMask cells() const { return partial | solid; }
  /// Rises from strip to strip.
  std::uint32_t place() const { return std::uint32_t{band} << 16 | column; }
  std::uint32_t alphas_index(int cell) const {
    return first_alphas + std::popcount(partial & ((CellMask{1} << cell) - 1));
  }
};

/// A strip together with its alphas, which something else owns.
struct TileCover {
  CellMask partial = 0;
  CellMask solid = 0;
  const CellAlphas* alphas = nullptr;

  CellMask cells() const { return partial | solid; }
  const CellAlphas& alphas_of(int cell) const {
    return alphas[std::popcount(partial & ((CellMask{1} << cell) - 1))];
  }
};

/// What a shape covers of a picture. It holds no empty strip.
struct Coverage {
  std::vector<Strip> strips;
  std::vector<CellAlphas> alphas;

  bool empty() const { return strips.empty(); }
  /// Keeps the memory.
  void clear();
  BandRange bands() const;
  PixelRect bounds() const;
  std::span<const Strip> strips_in(BandRange range) const;
  /// Puts `fresh` in place of the strips of `range`. Returns the bands whose strips or alphas have
  /// moved. The old alphas stay until room runs out, so that mostly no others move.
  BandRange replace(BandRange range, const Coverage& fresh, std::vector<CellAlphas>& scratch);
};

/// Where StripWriter puts strips. It is always large enough for one more, so that adding a cell
/// needs no test, and a coverage that takes them needs no more memory than it uses.
class StripBuffer {
 public:
  /// Appends all strips to `coverage`, and becomes empty.
  void move_to(Coverage& coverage);

 private:
  friend class StripWriter;

  void grow();

  std::vector<Strip> strips_;
  std::vector<CellAlphas> alphas_;
  std::uint32_t strip_count_ = 0;
  std::uint32_t alpha_count_ = 0;
  /// How many of each there is room for.
  std::uint32_t strip_room_ = 0;
  std::uint32_t alpha_room_ = 0;
};

}  // namespace steadylight
