// Images. Included once per instruction set.
#if defined(STEADYLIGHT_IMAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_IMAGE_INL_H
#undef STEADYLIGHT_IMAGE_INL_H
#else
#define STEADYLIGHT_IMAGE_INL_H
#endif

#include "render/cpu/composite-inl.h"
#include "render/cpu/paint_grid-inl.h"
#include "render/cpu/upright_image-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// Copies the cells that lie wholly on an image which is shown pixel for pixel. Returns the others.
inline CellMask copy_image(const RgbTexels image, const Transform& map, TileOrigin origin,
                           CellMask cells, const ShadedCells shaded) {
  if (map != Transform::translate({std::floor(map.tx), std::floor(map.ty)})) return cells;
  const int top = origin.y + static_cast<int>(map.ty);
  const int start = origin.x + static_cast<int>(map.tx);
  const int first = std::max((kCellWidth - 1 - start) / kCellWidth, 0);
  const int end = std::min((image.width - start) / kCellWidth, kTileCells);
  if (top < 0 || top + kCellHeight > image.height || end <= first) return cells;
  const CellMask copied = cells & cell_range(first, end);
  const auto copy = [&](CellMask left, std::size_t cell_bytes) HWY_ATTR {
    while (left != 0) {
      const auto [from_cell, count] = take_run(left);
      // Row by row, since memory gives and takes pixels fastest in order.
      for (int y = 0; y < kCellHeight; ++y) {
        const std::uint32_t* from = image.row(top + y) + (start + from_cell * kCellWidth);
        Through to = shaded.rows_of(from_cell);
        for (int cell = 0; cell < count; ++cell, from += kCellWidth, to.corner += cell_bytes) {
          for (int x = 0; x < kCellWidth; x += kRowLanes)
            put_row(hn::LoadU(kRow, from + x), to, x, y);
        }
      }
    }
  };
  copy(copied & shaded.through.cells, kCellWidth * sizeof(std::uint32_t));
  copy(copied & ~shaded.through.cells, sizeof(CellPixels));
  return cells ^ copied;
}

/// For any transform and edge.
template <typename Texels>
void sample_anywhere(const Texels image, const Shader& shader, TileOrigin origin, CellMask cells,
                     const ShadedCells shaded) {
  const PaintGrid<true> grid(shader.to_paint, origin);
  const bool repeats = shader.edge == displaylist::ImageEdge::Repeat;
  while (cells != 0) {
    const int cell = take_first_cell(cells);
    const Through to = shaded.rows_of(cell);
    for (int i = 0; i < kCellVectors; ++i) {
      Floats u;
      Floats v;
      grid.at(cell, i, u, v);
      const Neighbours x(u, image.width, repeats);
      const Neighbours y(v, image.height, repeats);
      const auto along_row = [&](Ints row) HWY_ATTR {
        return mixed(image.at(x.before, row), image.at(x.after, row), x.weight);
      };
      put(mixed(along_row(y.before), along_row(y.after), y.weight), to, 0, i);
    }
  }
}

/// For an image that does not repeat and has at least two rows and columns, so that the four
/// texels of a pixel take two loads.
template <bool Perspective>
HWY_NOINLINE HWY_FLATTEN void sample_turned(const RgbTexels image, const Transform& map,
                                            TileOrigin origin, CellMask cells,
                                            const ShadedCells shaded) {
  const PaintGrid<Perspective> grid(map, origin);
  while (cells != 0) {
    const int cell = take_first_cell(cells);
    const Through to = shaded.rows_of(cell);
    Offsets<PixelTag> corners[kCellVectors];
    Shorts across[kCellVectors];
    Shorts down[kCellVectors];
    for (int i = 0; i < kCellVectors; ++i) {
      Floats u;
      Floats v;
      grid.at(cell, i, u, v);
      const Neighbours x(u, image.width, false);
      const Neighbours y(v, image.height, false);
      corners[i].assign(hn::BitCast(kPixels, y.before * hn::Set(kInts, image.stride) + x.before));
      across[i] = x.weight;
      down[i] = y.weight;
    }
    for (int i = 0; i < kCellVectors; ++i) {
      const auto upper = RgbTexels::adjacent(image.row(0), corners[i]).mixed(across[i]);
      const auto lower = RgbTexels::adjacent(image.row(1), corners[i]).mixed(across[i]);
      put(upper.towards(lower, down[i]).packed(), to, 0, i);
    }
  }
}

inline void sample_rgb(const RgbTexels& image, const Shader& shader, TileOrigin origin,
                       CellMask cells, const ShadedCells shaded) {
  const Transform& map = shader.to_paint;
  const bool repeats = shader.edge == displaylist::ImageEdge::Repeat;
  cells = copy_image(image, map, origin, cells, shaded);
  if (cells == 0) return;
  if (is_upright(map)) {
    sample_upright(image, shader, origin, cells, shaded);
  } else if (repeats || std::min(image.width, image.height) < 2) {
    sample_anywhere(image, shader, origin, cells, shaded);
  } else {
    (map.is_affine() ? sample_turned<false> : sample_turned<true>)(image, map, origin, cells,
                                                                   shaded);
  }
}

/// Those of `cells` that have a pixel within `margin` of the image's border, or outside it.
inline CellMask cells_near_border(const Transform& map, Point size, Point margin, TileOrigin origin,
                                  CellMask cells) {
  if (!map.is_affine()) return cells;
  const Point half_cell{(kCellWidth - 1) / 2.F, (kCellHeight - 1) / 2.F};
  const Point least = margin + Point{dot({std::abs(map.a), std::abs(map.c)}, half_cell),
                                     dot({std::abs(map.b), std::abs(map.d)}, half_cell)};
  const Point most = size - least;
  for (CellMask left = cells; left != 0;) {
    const int cell = take_first_cell(left);
    const int x = origin.x + cell * kCellWidth + kCellWidth / 2;
    const int y = origin.y + kCellHeight / 2;
    const Point centre = map.map({static_cast<float>(x), static_cast<float>(y)});
    if (centre.x >= least.x && centre.x <= most.x && centre.y >= least.y && centre.y <= most.y)
      cells ^= CellMask{1} << cell;
  }
  return cells;
}

/// Applies the paint's opacity. An image that ends does so over one pixel of the target.
inline void fade_image(const Shader& shader, int width, int height, TileOrigin origin,
                       CellMask cells, CellPixels* tile) {
  const Floats opacity = splat(shader.opacity * 32767);
  if (shader.edge == displaylist::ImageEdge::Transparent) {
    const Transform& map = shader.to_paint;
    const Point size{static_cast<float>(width), static_cast<float>(height)};
    const Point pixel{std::max(length({map.a, map.c}), 1e-6F),
                      std::max(length({map.b, map.d}), 1e-6F)};
    const auto inside = [](Floats at, float extent, float step) HWY_ATTR {
      const Floats depth = hn::Min(at, splat(extent) - at) * splat(1 / step);
      return hn::Min(hn::Max(depth + splat(0.5F), hn::Zero(kFloats)), splat(1));
    };
    const CellMask border = cells_near_border(map, size, pixel * 0.5F, origin, cells);
    const PaintGrid<true> grid(map, origin);
    rewrite(border, tile, [&](int cell, int i) HWY_ATTR {
      Floats u;
      Floats v;
      grid.at(cell, i, u, v);
      const Floats shown = opacity * (inside(u, size.x, pixel.x) * inside(v, size.y, pixel.y));
      return scaled(load(tile[cell], i), weight_of(shown));
    });
    cells ^= border;
  }
  if (shader.opacity == 1) return;
  rewrite(cells, tile, [tile, weight = weight_of(opacity)](int cell, int i) HWY_ATTR {
    return scaled(load(tile[cell], i), weight);
  });
}

inline void shade_image(const Shader& shader, TileOrigin origin, CellMask cells, CellPixels* tile,
                        const Through& through) {
  const Pixmap& image = *shader.image;
  sample_rgb({image.width, image.height, image.width, image.pixels.data()}, shader, origin, cells,
             {tile, through});
  fade_image(shader, image.width, image.height, origin, cells, tile);
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
