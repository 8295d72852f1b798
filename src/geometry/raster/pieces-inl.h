// Cutting edges into pieces. Included once per instruction set.
#if defined(STEADYLIGHT_PIECES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_PIECES_INL_H
#undef STEADYLIGHT_PIECES_INL_H
#else
#define STEADYLIGHT_PIECES_INL_H
#endif

#include <hwy/highway.h>

#include "geometry/polygon.h"
#include "geometry/raster/memory.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::raster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, Pieces::kCount> kReals;
inline constexpr hn::RebindToSigned<decltype(kReals)> kWholes;
inline constexpr int kLanes = hn::MaxLanes(kReals);
using Reals = hn::Vec<decltype(kReals)>;
using Wholes = hn::Vec<decltype(kWholes)>;

/// Edges that rise by less than this are level.
inline constexpr float kLeastRise = 1e-12F;

HWY_INLINE Reals real(float value) {
  return hn::Set(kReals, value);
}

HWY_INLINE Wholes lane_numbers() {
  static constexpr std::array<std::int32_t, Pieces::kCount> kNumbers{0, 1, 2, 3, 4, 5, 6, 7};
  return hn::LoadU(kWholes, kNumbers.data());
}

/// `whole` has no fraction.
HWY_INLINE Wholes as_whole(Reals whole) {
  return hn::BitCast(kWholes, whole + real(0x1.8p23F)) - hn::BitCast(kWholes, real(0x1.8p23F));
}

/// Finds the bands of each edge, and returns how many pieces there are. The polygon comes from
/// a PolygonMapper, so it lies within the picture and is padded.
inline std::size_t count_pieces(const Polygon& polygon, BandRange bands, Memory& memory) {
  const std::size_t edges = polygon.contour_ends.back() - 1;
  std::int32_t* const firsts = memory.first_bands.make(edges + kLanes);
  std::int32_t* const counts = memory.band_counts.make(edges + kLanes);
  const auto heights = [](const Point* from) HWY_ATTR {
    const auto* numbers = reinterpret_cast<const float*>(from);
    return hn::ConcatOdd(kReals, hn::LoadU(kReals, numbers + kLanes), hn::LoadU(kReals, numbers)) *
           real(1.F / kCellHeight);
  };
  const Point* const points = polygon.points.data();
  for (std::size_t i = 0; i < edges; i += kLanes) {
    const Reals from = heights(points + i);
    const Reals to = heights(points + i + 1);
    const Wholes first =
        hn::Max(as_whole(hn::Floor(hn::Min(from, to))), hn::Set(kWholes, bands.begin));
    const Wholes end = hn::Min(as_whole(hn::Ceil(hn::Max(from, to))), hn::Set(kWholes, bands.end));
    hn::StoreU(first, kWholes, firsts + i);
    hn::StoreU(hn::Max(end, first) - first, kWholes, counts + i);
  }
  // No edge leads from one contour to the next.
  for (const std::uint32_t end : polygon.contour_ends) counts[end - 1] = 0;
  std::size_t sum = 0;
  for (std::size_t i = 0; i < edges; ++i) sum += counts[i];
  return sum;
}

/// Gives each piece its edge and band. An edge writes whole vectors, and the next one writes over
/// what was too much.
inline void list_pieces(std::size_t edge_count, std::size_t count, Memory& memory) {
  std::int32_t* const edges = memory.edges.make(count + kLanes);
  std::int32_t* const bands = memory.bands.make(count + kLanes);
  const std::int32_t* const firsts = memory.first_bands.data();
  const std::int32_t* const counts = memory.band_counts.data();
  Wholes edge = hn::Zero(kWholes);
  std::size_t next = 0;
  for (std::size_t i = 0; next < count && i < edge_count; ++i, edge += hn::Set(kWholes, 1)) {
    const std::size_t end = next + counts[i];
    Wholes band = hn::Set(kWholes, firsts[i]) + lane_numbers();
    do {
      hn::StoreU(edge, kWholes, edges + next);
      hn::StoreU(band, kWholes, bands + next);
      band += hn::Set(kWholes, kLanes);
      next += kLanes;
    } while (next < end);
    next = end;
  }
  hn::StoreU(hn::Zero(kWholes), kWholes, edges + next);
}

struct Ends {
  Reals x;
  Reals y;
};

/// Where a vector of edges begin, and where they end.
HWY_INLINE std::array<Ends, 2> ends_of(const Point* points, const std::int32_t* edges) {
  const auto load = [&](int i) HWY_ATTR {
    const hn::Full128<float> four;
    const auto low = hn::LoadU(four, reinterpret_cast<const float*>(points + edges[i]));
#if HWY_CAP_GE256
    return hn::Combine(kReals,
                       hn::LoadU(four, reinterpret_cast<const float*>(points + edges[i + 4])), low);
#else
    return low;
#endif
  };
  const auto apart = [](Reals early, Reals late) HWY_ATTR {
    return Ends{hn::InterleaveLower(kReals, early, late), hn::InterleaveUpper(kReals, early, late)};
  };
  const auto [from_even, to_even] = apart(load(0), load(2));
  const auto [from_odd, to_odd] = apart(load(1), load(3));
  return {apart(from_even, from_odd), apart(to_even, to_odd)};
}

HWY_INLINE Reals slope_of(const Ends& from, const Ends& to) {
  const Reals rise = to.y - from.y;
  return hn::IfThenZeroElse(hn::Abs(rise) < real(kLeastRise), (to.x - from.x) / rise);
}

/// Makes the pieces that were last counted. Each depends on its edge and band alone.
inline void cut_pieces(const Polygon& polygon, const Window& window, std::size_t count,
                       Memory& memory) {
  list_pieces(polygon.contour_ends.back() - 1, count, memory);
  Pieces* const all = memory.pieces.make(count / Pieces::kCount + 1);
  const int band_columns = window.tiles_across * kTileWidth;
  const int start = window.bands.begin * band_columns + window.first_tile * kTileWidth;
  const Point* const points = polygon.points.data();
  const std::int32_t* const edges = memory.edges.data();
  const std::int32_t* const bands = memory.bands.data();
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Wholes band = hn::LoadU(kWholes, bands + i);
    const Reals top = hn::ConvertTo(kReals, band) * real(kCellHeight);
    const auto [edge_from, edge_to] = ends_of(points, edges + i);
    const Reals slope = slope_of(edge_from, edge_to);
    const auto within_band = [&](const Ends& end) HWY_ATTR {
      const Reals kept = hn::Min(hn::Max(end.y - top, real(0)), real(kCellHeight));
      return Ends{end.x + (kept - (end.y - top)) * slope, hn::Round(kept * real(kWholeArea))};
    };
    const Ends from = within_band(edge_from);
    const Ends to = within_band(edge_to);
    const Reals first = hn::Trunc(hn::Min(from.x, to.x));
    const Reals past = hn::Trunc(hn::Max(from.x, to.x)) + real(1);
    const Wholes in_window =
        as_whole(first) + band * hn::Set(kWholes, band_columns) - hn::Set(kWholes, start);
    const hn::RebindToUnsigned<decltype(kWholes)> naturals;
    Pieces& pieces = all[i / Pieces::kCount];
    const std::size_t lane = i % Pieces::kCount;
    hn::Store(from.y, kReals, &pieces.from_y[lane]);
    hn::Store(to.y, kReals, &pieces.to_y[lane]);
    hn::Store(slope_of(from, to), kReals, &pieces.x_per_y[lane]);
    hn::Store(first + real(1) - from.x, kReals, &pieces.to_border[lane]);
    hn::Store(hn::BitCast(naturals, in_window), naturals, &pieces.first_column[lane]);
    const Wholes least = hn::Set(kWholes, kLeastColumns);
    const Wholes columns = hn::Max(as_whole(past - first), least);
    hn::Store(hn::BitCast(naturals, in_window + columns), naturals, &pieces.last_column[lane]);
    hn::Store(hn::IfThenElse(hn::RebindMask(kWholes, from.y == to.y), least, columns), kWholes,
              &pieces.columns[lane]);
  }
}

}  // namespace steadylight::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
