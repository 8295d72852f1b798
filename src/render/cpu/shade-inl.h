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

/// The paint's coordinates at the centres of a tile's pixels. They are a cell's own, plus a step
/// within the cell, so they never depend on which other cells are drawn.
template <bool Perspective>
class PaintGrid {
 public:
  HWY_INLINE PaintGrid(const Transform& map, TileOrigin origin) : map_(map), left_(origin.x) {
    const auto top = static_cast<float>(origin.y);
    row_ = {map.c * top + map.tx, map.d * top + map.ty, map.py * top + map.w};
    for (int i = 0; i < kCellVectors; ++i) {
      const Ints index = hn::Iota(kInts, 0) + hn::Set(kInts, i * kLanes);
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
  if (shader.to_paint.is_affine()) return shade_ramp_of_kind<false>(shader, origin, cells, tile);
  shade_ramp_of_kind<true>(shader, origin, cells, tile);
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
