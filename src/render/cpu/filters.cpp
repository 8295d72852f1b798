#include "render/cpu/filters.h"

#include <algorithm>
#include <vector>

namespace steadylight::render {
namespace {

template <typename Pixel>
void transpose(const Pixel* from, Pixel* to, std::size_t width, std::size_t height) {
  for (std::size_t top = 0; top < height; top += kFilterAlignment) {
    for (std::size_t x = 0; x < width; ++x) {
      for (std::size_t y = top; y < top + kFilterAlignment; ++y)
        to[x * height + y] = from[y * width + x];
    }
  }
}

template <typename Pixel>
void blur_plane(const Kernels& kernels, float sigma, std::vector<Pixel>& plane, int width,
                int height) {
  if (usable_sigma(sigma) == 0) return;
  const BoxFilter box = box_for(usable_sigma(sigma));
  std::vector<Pixel> other(plane.size());
  for (int axis = 0; axis < 2; ++axis) {
    for (int pass = 0; pass < kBoxPasses; ++pass) {
      kernels.filter_columns(reinterpret_cast<const std::uint8_t*>(plane.data()),
                             reinterpret_cast<std::uint8_t*>(other.data()), width * sizeof(Pixel),
                             height, box);
      plane.swap(other);
    }
    transpose(plane.data(), other.data(), width, height);
    plane.swap(other);
    std::swap(width, height);
  }
}

std::vector<std::uint8_t> shadow_alphas(const Kernels& kernels, const displaylist::Shadow& shadow,
                                        const Transform& transform, const Pixmap& content) {
  const PixelShadow cast(shadow, transform);
  std::vector<std::uint8_t> alphas(content.pixels.size());
  for (int y = std::max(cast.down, 0); y < content.height + std::min(cast.down, 0); ++y) {
    for (int x = std::max(cast.right, 0); x < content.width + std::min(cast.right, 0); ++x)
      alphas[static_cast<std::size_t>(y) * content.width + x] =
          content.at(x - cast.right, y - cast.down) >> 24;
  }
  blur_plane(kernels, cast.sigma, alphas, content.width, content.height);
  if (shadow.inner) {
    for (std::size_t i = 0; i < alphas.size(); ++i)
      alphas[i] = ((255 - alphas[i]) * (content.pixels[i] >> 24) + 127) / 255;
  }
  return alphas;
}

/// Calls `visit(first, cells)` for the picture's pixels, taken in order as the cells of tiles.
template <typename Visit>
void for_each_run(const Pixmap& picture, Visit visit) {
  const std::size_t count = picture.pixels.size() / kCellPixels;
  for (std::size_t first = 0; first < count; first += kTileCells)
    visit(first, cell_range(0, static_cast<int>(std::min<std::size_t>(kTileCells, count - first))));
}

CellPixels* as_cells(Pixmap& picture) {
  return reinterpret_cast<CellPixels*>(picture.pixels.data());
}

}  // namespace

void blur(const Kernels& kernels, float sigma, Pixmap& picture) {
  blur_plane(kernels, sigma, picture.pixels, picture.width, picture.height);
}

void apply_filter(const Kernels& kernels, const displaylist::Group& group,
                  const Transform& transform, Pixmap& content) {
  if (!group.shadows.empty()) {
    Pixmap result(content.width, content.height);
    const auto cast_shadows = [&](bool inner) {
      for (const displaylist::Shadow& shadow : group.shadows) {
        if (shadow.inner != inner) continue;
        const std::vector<std::uint8_t> alphas = shadow_alphas(kernels, shadow, transform, content);
        for_each_run(result, [&](std::size_t first, CellMask cells) {
          kernels.blend({.color = premultiplied(shadow.color)},
                        {.partial = cells,
                         .alphas = reinterpret_cast<const CellAlphas*>(alphas.data()) + first},
                        cells, as_cells(result) + first);
        });
      }
    };
    cast_shadows(false);
    for_each_run(result, [&](std::size_t first, CellMask cells) {
      kernels.blend_layer(as_cells(content) + first, 1, BlendMode::Normal, cells,
                          as_cells(result) + first);
    });
    cast_shadows(true);
    content = std::move(result);
  }
  blur(kernels, group.blur_sigma * transform.largest_scale(), content);
}

}  // namespace steadylight::render
