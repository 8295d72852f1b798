#include "geometry/edge_pieces.h"

#include <hwy/highway.h>

namespace steadylight {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kBatch = EdgePieces::kBatch;
constexpr hn::Full128<float> kReals;
constexpr hn::Full128<std::int32_t> kWholes;
using Reals = hn::Vec128<float>;
using Wholes = hn::Vec128<std::int32_t>;

/// Edges that rise by less than this are level.
constexpr float kLeastRise = 1e-12F;

/// `whole` has no fraction.
HWY_INLINE Wholes as_whole(Reals whole) {
  const Reals bias = hn::Set(kReals, 0x1.8p23F);
  return hn::BitCast(kWholes, whole + bias) - hn::BitCast(kWholes, bias);
}

struct EdgeEnds {
  Reals from_x;
  Reals from_y;
  Reals to_x;
  Reals to_y;
};

HWY_INLINE EdgeEnds ends_of(const Point* points, const std::int32_t* edges) {
  const auto load = [&](int i) {
    return hn::LoadU(kReals, reinterpret_cast<const float*>(points + edges[i]));
  };
  const Reals from_early = hn::InterleaveLower(kReals, load(0), load(1));
  const Reals from_late = hn::InterleaveLower(kReals, load(2), load(3));
  const Reals to_early = hn::InterleaveUpper(kReals, load(0), load(1));
  const Reals to_late = hn::InterleaveUpper(kReals, load(2), load(3));
  return {hn::ConcatLowerLower(kReals, from_late, from_early),
          hn::ConcatUpperUpper(kReals, from_late, from_early),
          hn::ConcatLowerLower(kReals, to_late, to_early),
          hn::ConcatUpperUpper(kReals, to_late, to_early)};
}

HWY_INLINE Reals slope_of(Reals run, Reals rise) {
  return hn::IfThenZeroElse(hn::Abs(rise) < hn::Set(kReals, kLeastRise), run / rise);
}

/// `band_start` is the window's number for the picture's first column in each band.
HWY_INLINE void cut_batch(const EdgeEnds& edge, Wholes band, Wholes band_start,
                          EdgePieces::Batch& batch) {
  const Reals top = hn::ConvertTo(kReals, band) * hn::Set(kReals, kCellHeight);
  const Reals slope = slope_of(edge.to_x - edge.from_x, edge.to_y - edge.from_y);
  const auto within_band = [&](Reals x, Reals y) {
    const Reals kept = hn::Min(hn::Max(y - top, hn::Zero(kReals)), hn::Set(kReals, kCellHeight));
    return std::array{x + (kept - (y - top)) * slope,
                      hn::Round(kept * hn::Set(kReals, kWholeArea))};
  };
  const auto [from_x, from_y] = within_band(edge.from_x, edge.from_y);
  const auto [to_x, to_y] = within_band(edge.to_x, edge.to_y);
  const Reals first = hn::Trunc(hn::Min(from_x, to_x));
  const Reals past = hn::Trunc(hn::Max(from_x, to_x)) + hn::Set(kReals, 1);
  hn::Store(from_y, kReals, batch.from_y.data());
  hn::Store(to_y, kReals, batch.to_y.data());
  hn::Store(slope_of(to_x - from_x, to_y - from_y), kReals, batch.x_per_y.data());
  hn::Store(first + hn::Set(kReals, 1) - from_x, kReals, batch.to_border.data());
  hn::Store(as_whole(first) + band_start, kWholes, batch.first_column.data());
  hn::Store(hn::Max(as_whole(past - first), hn::Set(kWholes, EdgePieces::kLeastColumns)), kWholes,
            batch.columns.data());
}

}  // namespace

std::size_t EdgePieces::count(const Polygon& polygon, BandRange bands) {
  const std::size_t edges = polygon.contour_ends.back() - 1;
  std::int32_t* const firsts = room_for(edges + kBatch, first_bands_);
  std::int32_t* const counts = room_for(edges + kBatch, band_counts_);
  const auto heights = [](const Point* four) {
    const auto* numbers = reinterpret_cast<const float*>(four);
    return hn::ConcatOdd(kReals, hn::LoadU(kReals, numbers + 4), hn::LoadU(kReals, numbers)) *
           hn::Set(kReals, 1.F / kCellHeight);
  };
  const auto find_bands = [&](const Point* five, std::size_t at) {
    const Reals from = heights(five);
    const Reals to = heights(five + 1);
    const Wholes first =
        hn::Max(as_whole(hn::Floor(hn::Min(from, to))), hn::Set(kWholes, bands.begin));
    const Wholes end = hn::Min(as_whole(hn::Ceil(hn::Max(from, to))), hn::Set(kWholes, bands.end));
    hn::StoreU(first, kWholes, firsts + at);
    hn::StoreU(hn::Max(end - first, hn::Zero(kWholes)), kWholes, counts + at);
  };
  const Point* const points = polygon.points.data();
  if (edges < kBatch) {
    std::array<Point, kBatch + 1> padded{};
    std::copy_n(points, edges + 1, padded.begin());
    find_bands(padded.data(), 0);
  } else {
    for (std::size_t i = 0; i < edges - kBatch; i += kBatch) find_bands(points + i, i);
    find_bands(points + edges - kBatch, edges - kBatch);
  }
  // No edge leads from one contour to the next.
  for (const std::uint32_t end : polygon.contour_ends) counts[end - 1] = 0;
  std::size_t sum = 0;
  for (std::size_t i = 0; i < edges; ++i) sum += counts[i];
  return count_ = sum;
}

void EdgePieces::list_pieces(std::size_t edge_count) {
  std::int32_t* const edges = room_for(count_ + kBatch, edges_);
  std::int32_t* const bands = room_for(count_ + kBatch, bands_);
  const std::int32_t* const firsts = first_bands_.data();
  const std::int32_t* const counts = band_counts_.data();
  const Wholes steps = hn::Iota(kWholes, 0);
  Wholes edge = hn::Zero(kWholes);
  std::size_t next = 0;
  // Each edge writes whole batches, and the next one writes over what was too much.
  for (std::size_t i = 0; i < edge_count; ++i, edge += hn::Set(kWholes, 1)) {
    const std::size_t end = next + counts[i];
    Wholes band = hn::Set(kWholes, firsts[i]) + steps;
    do {
      hn::StoreU(edge, kWholes, edges + next);
      hn::StoreU(band, kWholes, bands + next);
      band += hn::Set(kWholes, kBatch);
      next += kBatch;
    } while (next < end);
    next = end;
  }
  hn::StoreU(hn::Zero(kWholes), kWholes, edges + next);
}

void EdgePieces::cut(const Polygon& polygon, const TileWindow& window) {
  list_pieces(polygon.contour_ends.back() - 1);
  Batch* batch = room_for(count_ / kBatch + 1, batches_);
  const int band_columns = window.tiles_across * TileWindow::kTileWidth;
  const Wholes start = hn::Set(
      kWholes, window.bands.begin * band_columns + window.first_tile * TileWindow::kTileWidth);
  const Point* const points = polygon.points.data();
  const std::int32_t* const edges = edges_.data();
  const std::int32_t* const bands = bands_.data();
  for (std::size_t i = 0, end = count_; i < end; i += kBatch) {
    const Wholes band = hn::LoadU(kWholes, bands + i);
    cut_batch(ends_of(points, edges + i), band, band * hn::Set(kWholes, band_columns) - start,
              *batch++);
  }
}

}  // namespace steadylight
