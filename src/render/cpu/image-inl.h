// Images. Included once per instruction set.
#if defined(STEADYLIGHT_IMAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_IMAGE_INL_H
#undef STEADYLIGHT_IMAGE_INL_H
#else
#define STEADYLIGHT_IMAGE_INL_H
#endif

#include "render/cpu/paint_grid-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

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
