// Gradients and images. Included once per instruction set.
#if defined(STEADYLIGHT_SHADE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_SHADE_INL_H
#undef STEADYLIGHT_SHADE_INL_H
#else
#define STEADYLIGHT_SHADE_INL_H
#endif

#include "render/cpu/pixel_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// Highway's Iota fills an array in a loop on each call.
HWY_INLINE Ints lane_numbers() {
  static constexpr std::array<std::int32_t, 16> kNumbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                         8, 9, 10, 11, 12, 13, 14, 15};
  return hn::LoadU(kInts, kNumbers.data());
}

/// The paint's coordinates at the centres of a tile's pixels. They are a cell's own, plus a step
/// within the cell, so they never depend on which other cells are drawn.
template <bool Perspective>
class PaintGrid {
 public:
  HWY_INLINE PaintGrid(const Transform& map, TileOrigin origin) : map_(map), left_(origin.x) {
    const auto top = static_cast<float>(origin.y);
    row_ = {map.c * top + map.tx, map.d * top + map.ty, map.py * top + map.w};
    for (int i = 0; i < kCellVectors; ++i) {
      const Ints index = lane_numbers() + hn::Set(kInts, i * kLanes);
      const Floats x = hn::ConvertTo(kFloats, index & hn::Set(kInts, kCellWidth - 1)) + splat(0.5F);
      const Floats y = hn::ConvertTo(kFloats, hn::ShiftRight<3>(index)) + splat(0.5F);
      u_steps_[i] = x * splat(map.a) + y * splat(map.c);
      v_steps_[i] = x * splat(map.b) + y * splat(map.d);
      if constexpr (Perspective) depth_steps_[i] = x * splat(map.px) + y * splat(map.py);
    }
  }

  HWY_INLINE void at(int cell, int vector, Floats& u, Floats& v) const {
    const auto x = static_cast<float>(left_ + cell * kCellWidth);
    u = splat(map_.a * x + row_[0]) + u_steps_[vector];
    v = splat(map_.b * x + row_[1]) + v_steps_[vector];
    if constexpr (Perspective) {
      const Floats depth =
          hn::Max(splat(map_.px * x + row_[2]) + depth_steps_[vector], splat(1e-5F));
      u /= depth;
      v /= depth;
    }
  }

 private:
  Floats u_steps_[kCellVectors];
  Floats v_steps_[kCellVectors];
  Floats depth_steps_[kCellVectors];
  Transform map_;
  std::array<float, 3> row_;
  int left_;
};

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
    const Floats x = splat(static_cast<float>(origin.x + first * kCellWidth + kCellWidth / 2)) +
                     hn::ConvertTo(kFloats, lane_numbers()) * splat(kCellWidth);
    const CellPlanes plane =
        planes_of<Kind>(map, cell_reach, x, static_cast<float>(origin.y + kCellHeight / 2));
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

/// The two pixels of an image between which a coordinate lies, along one axis.
struct Neighbours {
  Ints before;
  Ints after;
  Shorts weight;

  HWY_INLINE Neighbours(Floats position, int size, bool repeats) {
    const Floats extent = splat(static_cast<float>(size));
    Floats at = position - splat(0.5F);
    if (repeats) at -= hn::Floor(at / extent) * extent;
    at = hn::Min(hn::Max(at, hn::Zero(kFloats)), repeats ? extent : extent - splat(1));
    const Floats whole = hn::Min(hn::Floor(at), extent - splat(1));
    weight = weight_of((at - whole) * splat(32767));
    before = hn::BitCast(kInts, rounded(whole) & hn::Set(kPixels, 0x7fffff));
    after = before + hn::Set(kInts, 1);
    after =
        hn::IfThenElse(after == hn::Set(kInts, size), repeats ? hn::Zero(kInts) : before, after);
  }
};

/// Copies the cells that lie wholly on an image which is shown pixel for pixel. Returns the others.
inline CellMask copy_image(const Shader& shader, TileOrigin origin, CellMask cells,
                           CellPixels* tile) {
  const Transform& map = shader.to_paint;
  if (shader.opacity != 1 || map != Transform::translate({std::floor(map.tx), std::floor(map.ty)}))
    return cells;
  const Pixmap& image = *shader.image;
  const int top = origin.y + static_cast<int>(map.ty);
  if (top < 0 || top + kCellHeight > image.height) return cells;
  for (CellMask left = cells; left != 0;) {
    const int cell = take_first_cell(left);
    const int x = origin.x + cell * kCellWidth + static_cast<int>(map.tx);
    if (x < 0 || x + kCellWidth > image.width) continue;
    const std::uint32_t* from = &image.pixels[static_cast<std::size_t>(top) * image.width + x];
    for (int row = 0; row < kCellHeight; ++row, from += image.width)
      std::memcpy(&tile[cell].pixel[row * kCellWidth], from, kCellWidth * sizeof(*from));
    cells ^= CellMask{1} << cell;
  }
  return cells;
}

struct ImageTexels {
  HWY_INLINE Pixels at(Ints x, Ints y) const {
    return hn::GatherIndex(kPixels, pixels, y * hn::Set(kInts, width) + x);
  }
  static HWY_INLINE Pixels color_of(Pixels texels) { return texels; }

  int width;
  int height;
  const std::uint32_t* pixels;
};

template <bool Perspective, typename Texels>
void sample_on_grid(const Texels image, const Shader& shader, TileOrigin origin, CellMask cells,
                    CellPixels* tile) {
  const PaintGrid<Perspective> grid(shader.to_paint, origin);
  const bool repeats = shader.edge == displaylist::ImageEdge::Repeat;
  const bool ends = shader.edge == displaylist::ImageEdge::Transparent;
  const Transform& map = shader.to_paint;
  // An image that ends does so over one pixel of the target.
  const Floats u_sharpness = splat(1 / std::max(length({map.a, map.c}), 1e-6F));
  const Floats v_sharpness = splat(1 / std::max(length({map.b, map.d}), 1e-6F));
  const auto inside = [](Floats at, int size, Floats sharpness) HWY_ATTR {
    const Floats depth = hn::Min(at, splat(static_cast<float>(size)) - at) * sharpness;
    return hn::Min(hn::Max(depth + splat(0.5F), hn::Zero(kFloats)), splat(1));
  };
  while (cells != 0) {
    const int cell = take_first_cell(cells);
    for (int i = 0; i < kCellVectors; ++i) {
      Floats u;
      Floats v;
      grid.at(cell, i, u, v);
      const Neighbours x(u, image.width, repeats);
      const Neighbours y(v, image.height, repeats);
      const auto along_row = [&](Ints row) HWY_ATTR {
        return mixed(image.at(x.before, row), image.at(x.after, row), x.weight);
      };
      Floats shown = splat(shader.opacity * 32767);
      if (ends) shown *= inside(u, image.width, u_sharpness) * inside(v, image.height, v_sharpness);
      const Pixels texels = mixed(along_row(y.before), along_row(y.after), y.weight);
      put(scaled(image.color_of(texels), weight_of(shown)), tile[cell], i);
    }
  }
}

template <typename Texels>
void sample(const Texels& image, const Shader& shader, TileOrigin origin, CellMask cells,
            CellPixels* tile) {
  if (shader.to_paint.is_affine()) return sample_on_grid<false>(image, shader, origin, cells, tile);
  sample_on_grid<true>(image, shader, origin, cells, tile);
}

inline void shade_image(const Shader& shader, TileOrigin origin, CellMask cells, CellPixels* tile) {
  cells = copy_image(shader, origin, cells, tile);
  if (cells == 0) return;
  const Pixmap& image = *shader.image;
  sample(ImageTexels{image.width, image.height, image.pixels.data()}, shader, origin, cells, tile);
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
