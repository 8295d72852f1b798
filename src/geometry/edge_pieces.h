#pragma once

#include <cstdint>
#include <vector>

#include "geometry/coverage.h"
#include "geometry/polygon.h"

namespace steadylight {

/// The area of a pixel, and the height of a row.
inline constexpr float kWholeArea = 1 << 14;

/// Whole tiles of some bands. Its columns are numbered on, from band to band.
struct TileWindow {
  static constexpr int kTileWidth = kTileCells * kCellWidth;

  BandRange bands;
  int first_tile = 0;
  int tiles_across = 0;

  int tiles() const { return (bands.end - bands.begin) * tiles_across; }
};

/// The parts of a polygon's edges that lie within one band each. Each step is a plain loop over
/// all of them, since a branch on the result of long arithmetic costs more than the arithmetic.
class EdgePieces {
 public:
  /// A piece is taken to cross at least this many columns, so that most pieces cost no loop.
  static constexpr int kLeastColumns = 2;
  static constexpr int kBatch = 4;

  struct alignas(16) Batch {
    /// Where it begins and ends, from the top of its band, in whole units of kWholeArea.
    std::array<float, kBatch> from_y;
    std::array<float, kBatch> to_y;
    std::array<float, kBatch> x_per_y;
    /// From where it begins to the right border of its first column.
    std::array<float, kBatch> to_border;
    /// In the window.
    std::array<std::int32_t, kBatch> first_column;
    std::array<std::int32_t, kBatch> columns;
  };

  /// Finds the bands of each edge, and returns how many pieces there are. The polygon lies within
  /// the picture.
  std::size_t count(const Polygon& polygon, BandRange bands);
  /// Makes the pieces that were last counted. Each depends on its edge and band alone.
  void cut(const Polygon& polygon, const TileWindow& window);

  /// Calls `visit(batch, lane)` for each piece.
  template <typename Visit>
  [[gnu::flatten]] void for_each(Visit visit) const {
    const Batch* const batches = batches_.data();
    for (std::size_t i = 0, end = count_; i < end; ++i) visit(batches[i / kBatch], i % kBatch);
  }

 private:
  void list_pieces(std::size_t edges);

  /// By edge.
  std::vector<std::int32_t> first_bands_;
  std::vector<std::int32_t> band_counts_;
  /// By piece.
  std::vector<std::int32_t> edges_;
  std::vector<std::int32_t> bands_;
  std::vector<Batch> batches_;
  std::size_t count_ = 0;
};

/// Working memory only grows, so that it is not filled again at each use.
template <typename T>
T* room_for(std::size_t count, std::vector<T>& memory) {
  if (memory.size() < count) memory.resize(count + count / 2);
  return memory.data();
}

}  // namespace steadylight
