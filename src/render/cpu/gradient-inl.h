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
/// search and no table.
template <displaylist::GradientKind Kind, bool Perspective>
void shade_ramp(const Shader& shader, TileOrigin origin, CellMask cells,
                CellPixels* HWY_RESTRICT tile) {
  const PaintGrid<Perspective> grid(shader.to_paint, origin);
  const RampSegment* const lowest = shader.ramp.data();
  const RampSegment* const highest = &shader.ramp.back();
  const RampSegment* segment = lowest + (highest - lowest) / 2;
  while (cells != 0) {
    const int cell = take_first_cell(cells);
    Floats t[kCellVectors];
    HWY_UNROLL(8)
    for (int i = 0; i < kCellVectors; ++i) {
      Floats u;
      Floats v;
      grid.at(cell, i, u, v);
      t[i] = gradient_position<Kind>(u, v);
    }
    Floats least = t[0];
    Floats most = t[0];
    HWY_UNROLL(8)
    for (int i = 1; i < kCellVectors; ++i) {
      least = hn::Min(least, t[i]);
      most = hn::Max(most, t[i]);
    }
    if (HWY_LIKELY(hn::AllTrue(
            kFloats, hn::And(least >= splat(segment->begin), most < splat(segment->end))))) {
      HWY_UNROLL(8)
      for (int i = 0; i < kCellVectors; ++i) put(color_at(*segment, t[i]), tile[cell], i);
      continue;
    }
    while (segment < highest && hn::AllTrue(kFloats, least >= splat(segment->end))) ++segment;
    while (segment > lowest && !hn::AllTrue(kFloats, least >= splat(segment->begin))) --segment;
    HWY_UNROLL(8)
    for (int i = 0; i < kCellVectors; ++i) put(color_at(*segment, t[i]), tile[cell], i);
    while (segment < highest && !hn::AllTrue(kFloats, most < splat(segment->end))) {
      ++segment;
      HWY_UNROLL(8)
      for (int i = 0; i < kCellVectors; ++i) {
        const auto reached = hn::RebindMask(kPixels, t[i] >= splat(segment->begin));
        put(hn::IfThenElse(reached, color_at(*segment, t[i]), load(tile[cell], i)), tile[cell], i);
      }
    }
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
  hn::Store(shuffle_bytes(hn::BitCast(kPixels, number + splat(0x1.8p23F)), 0x01000100), kPixels,
            to);
}

/// Shades the cells that lie within one segment, and over which a plane is true to an eighth of a
/// level. Their pixels cost one 16-bit addition each to place. Returns the other cells.
template <displaylist::GradientKind Kind>
CellMask shade_planes(const Shader& shader, TileOrigin origin, CellMask cells,
                      CellPixels* HWY_RESTRICT tile) {
  constexpr float kHalfWidth = (kCellWidth - 1) / 2.F;
  constexpr float kHalfHeight = (kCellHeight - 1) / 2.F;
  constexpr int kRowsPerVector = std::max(kLanes / kCellWidth, 1);
  constexpr int kVectorsPerRow = std::max(kCellWidth / kLanes, 1);
  const Transform map = shader.to_paint;
  const float cell_reach =
      kHalfWidth * length({map.a, map.b}) + kHalfHeight * length({map.c, map.d});
  const Pixels lane_twice = hn::BitCast(kPixels, lane_numbers()) * hn::Set(kPixels, 0x00010001);
  const Shorts lane_x = hn::BitCast(kShorts, lane_twice) & hn::Set(kShorts, kCellWidth - 1);
  const Shorts lane_y = hn::ShiftRight<3>(hn::BitCast(kShorts, lane_twice));
  const auto twice = [](const std::uint32_t& number)
                         HWY_ATTR { return hn::BitCast(kShorts, hn::Set(kPixels, number)); };
  CellMask others = 0;
  while (cells != 0) {
    const int first = std::countr_zero(cells);
    auto waiting = static_cast<unsigned>(cells >> first) & ((1U << kLanes) - 1);
    cells ^= CellMask{waiting} << first;
    const Floats x = splat(static_cast<float>(origin.x + first * kCellWidth) + kCellWidth / 2.F) +
                     hn::ConvertTo(kFloats, lane_numbers()) * splat(kCellWidth);
    const CellPlanes plane =
        planes_of<Kind>(map, cell_reach, x, static_cast<float>(origin.y) + kCellHeight / 2.F);
    const Floats spread =
        hn::Abs(plane.per_x) * splat(kHalfWidth) + hn::Abs(plane.per_y) * splat(kHalfHeight);
    const Floats least = plane.centre - spread;
    const Floats most = plane.centre + spread + plane.error;
    const Floats corner =
        plane.centre - plane.per_x * splat(kHalfWidth) - plane.per_y * splat(kHalfHeight);
    for (const RampSegment& segment : shader.ramp) {
      const unsigned begun = bits_of(least < splat(segment.end)) & waiting;
      if (begun == 0) continue;
      const unsigned within =
          begun & bits_of(hn::And(
                      hn::And(least >= splat(segment.inner_begin), most < splat(segment.inner_end)),
                      plane.error * splat(segment.steepness) <= splat(0.125F)));
      others |= CellMask{begun ^ within} << first;
      HWY_ALIGN std::uint32_t start[kLanes];
      HWY_ALIGN std::uint32_t per_x[kLanes];
      HWY_ALIGN std::uint32_t per_y[kLanes];
      store_twice((corner - splat(segment.origin)) * splat(segment.scale), start);
      store_twice(plane.per_x * splat(segment.scale), per_x);
      store_twice(plane.per_y * splat(segment.scale), per_y);
      const Pixels color = hn::Set(kPixels, segment.color);
      const Shorts red_blue_change = twice(segment.red_blue_change);
      const Shorts alpha_green_change = twice(segment.alpha_green_change);
      for (CellMask lanes = within; lanes != 0;) {
        const int lane = take_first_cell(lanes);
        Shorts weight = twice(start[lane]) + twice(per_x[lane]) * lane_x;
        Shorts down = twice(per_y[lane]);
        if constexpr (kRowsPerVector > 1) {
          weight += down * lane_y;
          down += down;
        }
        const Shorts across = twice(per_x[lane]) * hn::Set(kShorts, kLanes);
        HWY_UNROLL(4)
        for (int i = 0; i < kCellVectors; i += kVectorsPerRow, weight += down) {
          put(changed(color, red_blue_change, alpha_green_change, weight), tile[first + lane], i);
          if constexpr (kVectorsPerRow > 1)
            put(changed(color, red_blue_change, alpha_green_change, weight + across),
                tile[first + lane], i + 1);
        }
      }
      waiting ^= begun;
      if (waiting == 0) break;
    }
    others |= CellMask{waiting} << first;
  }
  return others;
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

inline void shade_gradient(const Shader& shader, TileOrigin origin, CellMask cells,
                           CellPixels* tile) {
  using enum displaylist::GradientKind;
  if (!shader.to_paint.is_affine()) return shade_ramp_of_kind<true>(shader, origin, cells, tile);
  if (shader.gradient == Linear) cells = shade_planes<Linear>(shader, origin, cells, tile);
  if (shader.gradient == Radial) cells = shade_planes<Radial>(shader, origin, cells, tile);
  if (cells != 0) shade_ramp_of_kind<false>(shader, origin, cells, tile);
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
