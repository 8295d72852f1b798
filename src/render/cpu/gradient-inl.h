// Gradients. Included once per instruction set.
#if defined(STEADYLIGHT_GRADIENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_GRADIENT_INL_H
#undef STEADYLIGHT_GRADIENT_INL_H
#else
#define STEADYLIGHT_GRADIENT_INL_H
#endif

#include "render/cpu/paint_grid-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// The angle of (u, v) as a share of a turn, within 1/100,000.
HWY_INLINE Floats turn_of(Floats u, Floats v) {
  const Floats across = hn::Abs(u);
  const Floats down = hn::Abs(v);
  const Floats tangent = hn::Min(across, down) / hn::Max(hn::Max(across, down), splat(1e-20F));
  const Floats s = tangent * tangent;
  Floats turn =
      tangent * (splat(0.1591336F) +
                 s * (splat(-0.0525688F) +
                      s * (splat(0.0286703F) + s * (splat(-0.0135493F) + s * splat(0.0033160F)))));
  turn = hn::IfThenElse(down > across, splat(0.25F) - turn, turn);
  turn = hn::IfThenElse(u < hn::Zero(kFloats), splat(0.5F) - turn, turn);
  return hn::IfThenElse(v < hn::Zero(kFloats), splat(1) - turn, turn);
}

template <displaylist::GradientKind Kind>
HWY_INLINE Floats gradient_position(Floats u, Floats v) {
  using enum displaylist::GradientKind;
  if constexpr (Kind == Radial) return hn::Sqrt(u * u + v * v);
  if constexpr (Kind == Angular) return turn_of(u, v);
  if constexpr (Kind == Diamond) return hn::Abs(u) + hn::Abs(v);
  return u;
}

HWY_INLINE Pixels color_at(const RampSegment& segment, Floats t) {
  return changed(hn::Set(kPixels, segment.color),
                 hn::BitCast(kShorts, hn::Set(kPixels, segment.red_blue_change)),
                 hn::BitCast(kShorts, hn::Set(kPixels, segment.alpha_green_change)),
                 weight_of((t - splat(segment.origin)) * splat(segment.scale)));
}

/// Most cells lie within one segment, and most often the one of the cell before. Those cost no
/// search and no table. `near`, if given, has a segment for each cell to search from.
template <displaylist::GradientKind Kind, bool Perspective>
void shade_ramp(const Shader& shader, TileOrigin origin, CellMask cells,
                CellPixels* HWY_RESTRICT tile, const std::int32_t* near = nullptr) {
  const PaintGrid<Perspective> grid(shader.to_paint, origin);
  const RampSegment* const lowest = shader.ramp.data();
  const RampSegment* const highest = &shader.ramp.back();
  const RampSegment* segment = lowest + (highest - lowest) / 2;
  while (cells != 0) {
    const int cell = take_first_cell(cells);
    if (near != nullptr) segment = lowest + near[cell];
    Floats t[kCellVectors];
    for_each_vector([&](int i) HWY_ATTR {
      Floats u;
      Floats v;
      grid.at(cell, i, u, v);
      t[i] = gradient_position<Kind>(u, v);
    });
    Floats least = t[0];
    Floats most = t[0];
    for_each_vector([&](int i) HWY_ATTR {
      least = hn::Min(least, t[i]);
      most = hn::Max(most, t[i]);
    });
    while (segment < highest && hn::AllTrue(kFloats, least >= splat(segment->end))) ++segment;
    while (segment > lowest && !hn::AllTrue(kFloats, least >= splat(segment->begin))) --segment;
    Pixels colors[kCellVectors];
    for_each_vector([&](int i) HWY_ATTR { colors[i] = color_at(*segment, t[i]); });
    while (segment < highest && !hn::AllTrue(kFloats, most < splat(segment->end))) {
      ++segment;
      for_each_vector([&](int i) HWY_ATTR {
        const auto reached = hn::RebindMask(kPixels, t[i] >= splat(segment->begin));
        colors[i] = hn::IfThenElse(reached, color_at(*segment, t[i]), colors[i]);
      });
    }
    for_each_vector([&](int i) HWY_ATTR { put(colors[i], tile[cell], i); });
  }
}

/// A gradient's position over each of a run of cells, as a plane.
struct CellPlanes {
  Floats centre;
  Floats per_x;
  Floats per_y;
  /// How far the true position can lie above the plane.
  Floats error;
};

template <displaylist::GradientKind Kind>
HWY_INLINE CellPlanes planes_of(const Transform& map, float cell_reach, Floats x, float y) {
  const Floats u = x * splat(map.a) + splat(map.c * y + map.tx);
  if constexpr (Kind == displaylist::GradientKind::Linear)
    return {u, splat(map.a), splat(map.c), hn::Zero(kFloats)};
  const Floats v = x * splat(map.b) + splat(map.d * y + map.ty);
  const Floats radius = hn::Max(hn::Sqrt(u * u + v * v), splat(1e-12F));
  const Floats inverse = splat(1) / radius;
  const Floats error =
      splat(cell_reach * cell_reach / 2) / hn::Max(radius - splat(cell_reach), splat(1e-12F));
  return {radius, (u * splat(map.a) + v * splat(map.b)) * inverse,
          (u * splat(map.c) + v * splat(map.d)) * inverse, error};
}

HWY_INLINE unsigned bits_of(hn::Mask<decltype(kFloats)> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(kFloats, mask, bytes.data());
  return kLanes > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
}

/// Both halves of each lane get the number, rounded. It may be negative.
HWY_INLINE void store_twice(Floats number, std::uint32_t* to) {
  hn::StoreU(shuffle_bytes(hn::BitCast(kPixels, number + splat(0x1.8p23F)), 0x01000100), kPixels,
             to);
}

/// For each cell of a tile, a segment that begins below it, and its weight in that segment as a
/// plane. Weights are in both halves of a word.
struct CellWeights {
  std::array<std::int32_t, kTileCells + kLanes> segment;
  std::array<std::uint32_t, kTileCells + kLanes> corner;
  std::array<std::uint32_t, kTileCells + kLanes> per_x;
  std::array<std::uint32_t, kTileCells + kLanes> per_y;
};

/// Returns the cells that lie within one segment, and over which a plane is true to an eighth of a
/// level.
template <displaylist::GradientKind Kind>
HWY_INLINE CellMask find_planes(const Shader& shader, TileOrigin origin, CellMask cells,
                                CellWeights& weights) {
  const Transform map = shader.to_paint;
  const std::span<const RampSegment> ramp = shader.ramp;
  CellMask planar = 0;
  for (CellMask left = cells; left != 0;) {
    const int first = std::countr_zero(left);
    left &= ~(((CellMask{1} << kLanes) - 1) << first);
    const Floats x = splat(static_cast<float>(origin.x + first * kCellWidth) + kCellWidth / 2.F) +
                     hn::ConvertTo(kFloats, lane_numbers()) * splat(kCellWidth);
    const CellPlanes plane = planes_of<Kind>(map, shader.cell_reach, x,
                                             static_cast<float>(origin.y) + kCellHeight / 2.F);
    const Floats across = plane.per_x * splat(kHalfCellWidth);
    const Floats down = plane.per_y * splat(kHalfCellHeight);
    const Floats spread = hn::Abs(across) + hn::Abs(down);
    const Floats least = plane.centre - spread;
    // The first segment is of one colour.
    Ints index = hn::Zero(kInts);
    Floats zero_at = hn::Zero(kFloats);
    Floats scale = hn::Zero(kFloats);
    Floats steepness = hn::Zero(kFloats);
    Floats end = splat(ramp[0].inner_end);
    for (const RampSegment& segment : ramp.subspan(1)) {
      const auto begun = least >= splat(segment.inner_begin);
      index -= hn::BitCast(kInts, hn::VecFromMask(kFloats, begun));
      zero_at = hn::IfThenElse(begun, splat(segment.origin), zero_at);
      scale = hn::IfThenElse(begun, splat(segment.scale), scale);
      end = hn::IfThenElse(begun, splat(segment.inner_end), end);
      if constexpr (Kind != displaylist::GradientKind::Linear)
        steepness = hn::IfThenElse(begun, splat(segment.steepness), steepness);
    }
    planar |= CellMask{bits_of(hn::And(plane.centre + spread + plane.error < end,
                                       plane.error * steepness <= splat(0.125F)))}
              << first;
    hn::StoreU(index, kInts, &weights.segment[first]);
    store_twice((plane.centre - across - down - zero_at) * scale, &weights.corner[first]);
    store_twice(plane.per_x * scale, &weights.per_x[first]);
    store_twice(plane.per_y * scale, &weights.per_y[first]);
  }
  return planar & cells;
}

/// A pixel costs one 16-bit addition to place.
template <typename Put>
HWY_INLINE void shade_planes(const RampSegment* ramp, const CellWeights& weights, CellMask cells,
                             Put put_vector) {
  constexpr int kRowsPerVector = std::max(kLanes / kCellWidth, 1);
  constexpr int kVectorsPerRow = std::max(kCellWidth / kLanes, 1);
  const Pixels lane_twice = hn::BitCast(kPixels, lane_numbers()) * hn::Set(kPixels, 0x00010001);
  const Shorts lane_x = hn::BitCast(kShorts, lane_twice) & hn::Set(kShorts, kCellWidth - 1);
  const Shorts lane_y = hn::ShiftRight<3>(hn::BitCast(kShorts, lane_twice));
  const auto twice = [](const std::uint32_t& number)
                         HWY_ATTR { return hn::BitCast(kShorts, hn::Set(kPixels, number)); };
  while (cells != 0) {
    const int cell = take_first_cell(cells);
    const RampSegment& segment = ramp[weights.segment[cell]];
    const Pixels color = hn::Set(kPixels, segment.color);
    const Shorts red_blue_change = twice(segment.red_blue_change);
    const Shorts alpha_green_change = twice(segment.alpha_green_change);
    Shorts weight = twice(weights.corner[cell]) + twice(weights.per_x[cell]) * lane_x;
    Shorts down = twice(weights.per_y[cell]);
    if constexpr (kRowsPerVector > 1) {
      weight += down * lane_y;
      down += down;
    }
    const Shorts across = twice(weights.per_x[cell]) * hn::Set(kShorts, kLanes);
    HWY_UNROLL(4)
    for (int i = 0; i < kCellVectors; i += kVectorsPerRow, weight += down) {
      put_vector(changed(color, red_blue_change, alpha_green_change, weight), cell, i);
      if constexpr (kVectorsPerRow > 1)
        put_vector(changed(color, red_blue_change, alpha_green_change, weight + across), cell,
                   i + 1);
    }
  }
}

template <displaylist::GradientKind Kind>
CellMask shade_mostly_by_planes(const Shader& shader, TileOrigin origin, CellMask cells,
                                CellPixels* tile, const Through& through) {
  CellWeights weights;  // NOLINT(*-member-init): only the entries of `cells` are used.
  const CellMask planar = find_planes<Kind>(shader, origin, cells, weights);
  // Shading a few cells in vain costs less than waiting to know which.
  shade_planes(shader.ramp.data(), weights, cells & ~through.cells,
               [tile](Pixels pixels, int cell, int i) HWY_ATTR { put(pixels, tile[cell], i); });
  const CellMask passed = planar & through.cells;
  shade_planes(shader.ramp.data(), weights, passed,
               [through](Pixels pixels, int cell, int i)
                   HWY_ATTR { put(pixels, through, cell, i); });
  if (planar != cells)
    shade_ramp<Kind, false>(shader, origin, cells ^ planar, tile, weights.segment.data());
  return passed;
}

template <bool Perspective>
void shade_ramp_of_kind(const Shader& shader, TileOrigin origin, CellMask cells, CellPixels* tile) {
  using enum displaylist::GradientKind;
  switch (shader.gradient) {
    case Linear:
      return shade_ramp<Linear, Perspective>(shader, origin, cells, tile);
    case Radial:
      return shade_ramp<Radial, Perspective>(shader, origin, cells, tile);
    case Angular:
      return shade_ramp<Angular, Perspective>(shader, origin, cells, tile);
    case Diamond:
      return shade_ramp<Diamond, Perspective>(shader, origin, cells, tile);
  }
}

inline CellMask shade_gradient(const Shader& shader, TileOrigin origin, CellMask cells,
                               CellPixels* tile, const Through& through) {
  using enum displaylist::GradientKind;
  if (!shader.to_paint.is_affine()) {
    shade_ramp_of_kind<true>(shader, origin, cells, tile);
  } else if (shader.gradient == Linear) {
    return shade_mostly_by_planes<Linear>(shader, origin, cells, tile, through);
  } else if (shader.gradient == Radial) {
    return shade_mostly_by_planes<Radial>(shader, origin, cells, tile, through);
  } else {
    shade_ramp_of_kind<false>(shader, origin, cells, tile);
  }
  return 0;
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
