#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/coverage.h"

// The rasteriser cuts edges into pieces that lie within one band each, gives columns to the cells
// that pieces touch, adds the pieces' areas there, and sums them from left to right. Each step is a
// plain loop over all of its items, since a branch on the result of long arithmetic costs more
// than the arithmetic.
namespace steadylight::raster {

/// The area of a pixel, and the height of a row.
inline constexpr float kWholeArea = 1 << 14;
/// A piece is taken to cross at least this many columns, so that most pieces cost no loop.
inline constexpr int kLeastColumns = 2;
inline constexpr int kTileWidth = kTileCells * kCellWidth;

/// Whole tiles of some bands. Its columns of pixels are numbered on, from band to band.
struct Window {
  BandRange bands;
  int first_tile = 0;
  int tiles_across = 0;

  int tiles() const { return (bands.end - bands.begin) * tiles_across; }
};

struct alignas(32) Pieces {
  static constexpr int kCount = 8;

  /// Where each begins and ends, from the top of its band, in whole units of kWholeArea.
  std::array<float, kCount> from_y;
  std::array<float, kCount> to_y;
  std::array<float, kCount> x_per_y;
  /// From where it begins to the right border of its first column.
  std::array<float, kCount> to_border;
  /// In the window.
  std::array<std::uint32_t, kCount> first_column;
  std::array<std::uint32_t, kCount> last_column;
  /// How many it adds area to. A level piece adds none, and counts as a narrow one.
  std::array<std::int32_t, kCount> columns;
};

/// The change in covered area from the pixel on the left, for each row of a band.
struct alignas(16) Column {
  std::array<std::int32_t, kCellHeight> rows{};
};

struct Tile {
  /// The cells that pieces touch. Only they have columns, one after the other.
  CellMask touched = 0;
  std::size_t first_cell = 0;
};

/// What summing finds in a tile's touched cells.
struct Findings {
  CellMask not_summed = 0;
  CellMask in_picture = 0;
  CellMask partial = 0;
  CellMask solid = 0;
  /// The cells whose right border is inside the shape.
  CellMask open = 0;
};

/// Working memory that only grows, so that it is not filled again at each use.
template <typename T>
class Room {
 public:
  T* make(std::size_t count) {
    if (items_.size() < count) items_.resize(count + count / 2);
    return items_.data();
  }
  T* data() { return items_.data(); }

 private:
  std::vector<T> items_;
};

struct Memory {
  /// By edge.
  Room<std::int32_t> first_bands;
  Room<std::int32_t> band_counts;
  /// By piece.
  Room<std::int32_t> edges;
  Room<std::int32_t> bands;
  Room<Pieces> pieces;
  Room<Tile> tiles;
  /// Of the tiles that have touched cells.
  Room<Findings> findings;
  /// All zero between shapes.
  Room<Column> columns;
  Room<CellAlphas> alphas;
  Room<Strip> strips;
};

}  // namespace steadylight::raster
