#include "render/cpu/filters.h"

#include <algorithm>

#include "render/pixel_rects.h"

namespace steadylight::render {
namespace {

/// How the picture follows from its alpha, if all of it has one colour, as a box's shadow has.
std::optional<Tint> tint_of(const Composition& content) {
  std::uint32_t color = 0;
  for (int tile = 0; tile < content.cells.grid().tiles(); ++tile) {
    for (const TileBins::Entry& entry : content.bins.tile(tile)) {
      const Shader& shader = entry.mark->shader;
      if (shader.kind != Shader::Kind::Color || entry.mark->layer != nullptr ||
          (color != 0 && shader.color != color))
        return std::nullopt;
      color = shader.color;
    }
  }
  const std::uint32_t alpha = std::max(color >> 24, 1U);
  const auto straight = [&](int shift) {
    return ((color >> shift & 0xff) * 255 + alpha / 2) / alpha << shift;
  };
  return Tint{0, 0xff000000 | straight(16) | straight(8) | straight(0)};
}

/// A picture, and the shadows that go under it and onto it.
struct ShadowStack {
  Shader content;
  std::vector<Shader> outer;
  std::vector<Shader> inner;

  void draw(const Kernels& kernels, TileOrigin origin, CellMask cells, const PixelView& to) const {
    alignas(64) std::array<std::array<CellPixels, kTileCells>, 3> buffers;
    auto& [tile, own, shade] = buffers;
    const auto lay_on = [&](const auto& layer) {
      kernels.blend_layer(layer.data(), 1, BlendMode::Normal, cells, buffers[0].data());
    };
    kernels.fill(0, cells, tile.data());
    for (const Shader& shadow : outer) {
      kernels.shade_image(shadow, origin, cells, shade.data(), {});
      lay_on(shade);
    }
    kernels.shade_image(content, origin, cells, own.data(), {});
    lay_on(own);
    for (const Shader& shadow : inner) {
      kernels.shade_image(shadow, origin, cells, shade.data(), {});
      kernels.apply_mask(own.data(), false, cells, shade.data());
      lay_on(shade);
    }
    kernels.store(tile.data(), cells, origin, to);
  }
};

}  // namespace

Picture Filters::filtered(const Composition& content, const displaylist::Group& group,
                          const Transform& transform) {
  const float sigma = group.blur_sigma * transform.largest_scale();
  if (group.shadows.empty()) {
    BlurSource source = drawn(content, pixels_of(content.cells.grid()));
    source.tint = tint_of(content);
    return blurrer_.blurred(source, sigma);
  }
  Pixmap picture = with_shadows(content, group, transform);
  if (BlurShape(sigma).changes_nothing())
    return {std::make_shared<const Pixmap>(std::move(picture))};
  return blurrer_.blurred(
      {picture.width, picture.height, [&](int top) { return &picture.at(0, top); }}, sigma);
}

Picture Filters::blurred(const Composition& backdrop, const PixelRect& area, float sigma) {
  return blurrer_.blurred(drawn(backdrop, area), sigma);
}

/// Draws the rows as they are asked for. Past `area` its last column and row repeat.
BlurSource Filters::drawn(const Composition& composition, const PixelRect& area) {
  const PixelRect padded = aligned_for_filter(area);
  const int width = padded.width();
  rows_.resize(static_cast<std::size_t>(width) * kFilterAlignment);
  return {width, padded.height(), [this, &composition, area, width](int top) {
            const int count = std::min(kFilterAlignment, area.height() - top);
            const int first = area.top + top;
            const PixelView view{reinterpret_cast<std::byte*>(rows_.data()), area.width(), count,
                                 width * sizeof(rows_[0])};
            compositor_.draw(composition, {first / kCellHeight, (first + count) / kCellHeight},
                             view, {area.left, first});
            for (int y = 0; y < kFilterAlignment; ++y) {
              std::uint32_t* row = &rows_[y * width];
              if (y >= count) std::copy_n(row - width, width, row);
              std::fill(row + area.width(), row + width, row[area.width() - 1]);
            }
            return rows_.data();
          }};
}

Picture Filters::shadow_of(const Pixmap& content, const displaylist::Shadow& shadow,
                           const Transform& transform) {
  const PixelShadow cast(shadow, transform);
  const int width = content.width;
  const auto shifted_rows = [&](int top) {
    rows_.assign(static_cast<std::size_t>(width) * kFilterAlignment, 0);
    for (int y = 0; y < kFilterAlignment && std::abs(cast.right) < width; ++y) {
      const std::ptrdiff_t from = top + y - cast.down;
      if (from < 0 || from >= content.height) continue;
      std::copy_n(&content.pixels[from * width + std::max(-cast.right, 0)],
                  width - std::abs(cast.right), &rows_[y * width + std::max(cast.right, 0)]);
    }
    return rows_.data();
  };
  const std::uint32_t color = premultiplied(shadow.color);
  return blurrer_.blurred(
      {width, content.height, shifted_rows, shadow.inner ? Tint{color, 0} : Tint{0, color}},
      cast.sigma);
}

Pixmap Filters::with_shadows(const Composition& content, const displaylist::Group& group,
                             const Transform& transform) {
  const CellGrid grid = content.cells.grid();
  const auto bare = std::make_shared<Pixmap>(grid.width(), grid.height());
  compositor_.draw(content, {0, grid.bands}, bare->view());
  ShadowStack stack;
  stack.content.assign({bare}, pixels_of(grid));
  for (const displaylist::Shadow& shadow : group.shadows) {
    (shadow.inner ? stack.inner : stack.outer)
        .emplace_back()
        .assign(shadow_of(*bare, shadow, transform), pixels_of(grid));
  }
  // Each tile reads only its own pixels of the bare picture, so it can take their place.
  for (int band = 0; band < grid.bands; ++band) {
    for (int first = 0; first < grid.cells_across; first += kTileCells) {
      stack.draw(kernels_, {first * kCellWidth, band * kCellHeight},
                 cell_range(0, std::min(kTileCells, grid.cells_across - first)), bare->view());
    }
  }
  return std::move(*bare);
}

}  // namespace steadylight::render
