#include "render/glyph_atlas.h"

#include <hwy/highway.h>

#include <climits>
#include <utility>

#include "geometry/strip_writer.h"
#include "render/pixel_rects.h"

namespace steadylight::render {
namespace {

constexpr float kLargestEm = 256;
/// In pixels. An outline that reaches further than this from its pen is no glyph, and is cut.
constexpr float kGlyphReach = 8 * kLargestEm;
constexpr std::size_t kAlphaBudget = 1 << 20;
constexpr std::size_t kBitmapBudget = 2048;
constexpr std::size_t kTableSize = 2 * kBitmapBudget;
constexpr std::size_t kOutlinePointBudget = 1 << 16;
constexpr int kVectorBytes = 16;

}  // namespace

GlyphAtlas::GlyphAtlas(InstructionSet set) : table_(kTableSize), rasterizer_(set) {}

bool GlyphAtlas::suits(const GlyphRun& run, const Transform& transform) {
  return transform.is_affine() && std::abs(run.font_size) * transform.largest_scale() <= kLargestEm;
}

void GlyphAtlas::fill(const GlyphRun& run, const Transform& transform, CellGrid grid,
                      BandRange bands, Coverage& coverage) {
  make_room();
  const PixelRect window{0, bands.begin * kCellHeight, grid.width(), bands.end * kCellHeight};
  const float em = run.font_size;
  const Rect pens = Rect{0, static_cast<float>(window.top), static_cast<float>(window.right),
                         static_cast<float>(window.bottom)}
                        .grown(8 * std::abs(em) * transform.largest_scale() + 1);
  Key key{.matrix = {transform.a * em, transform.b * em, transform.c * em, transform.d * em}};
  PixelRect area{INT_MAX, INT_MAX, INT_MIN, INT_MIN};
  placed_.clear();
  for (const Glyph& glyph : run.glyphs) {
    const Point pen = transform.map(glyph.position);
    if (!(pen.x > pens.left && pen.x < pens.right && pen.y > pens.top && pen.y < pens.bottom))
      continue;
    const int x = static_cast<int>(std::floor(pen.x * 4 + 0.5F));
    const int y = static_cast<int>(std::floor(pen.y * 4 + 0.5F));
    key.outline = glyph.outline.get();
    key.quarters = {x & 3, y & 3};
    const Bitmap& found = bitmap(glyph, key);
    const PixelRect box{found.box.left + (x >> 2), found.box.top + (y >> 2),
                        found.box.right + (x >> 2), found.box.bottom + (y >> 2)};
    if (intersection(box, window).empty()) continue;
    placed_.push_back({box, found.offset});
    area = hull_of(area, box);
  }
  if (placed_.empty()) return;
  area = whole_cells(area);
  join_bitmaps(area);
  cut_into_strips(area, intersection(area, window));
  strips_.move_to(coverage);
}

/// Only between runs, since a run holds offsets into the alphas.
void GlyphAtlas::make_room() {
  const bool too_many_outlines = outline_points_ > kOutlinePointBudget;
  if (too_many_outlines) {
    outlines_.clear();
    outline_points_ = 0;
  }
  if (too_many_outlines || alphas_.size() >= kAlphaBudget || bitmaps_.size() >= kBitmapBudget) {
    forget_keys();
    alphas_.clear();
  }
}

void GlyphAtlas::forget_keys() {
  std::ranges::fill(table_, Slot{});
  bitmaps_.clear();
}

const GlyphAtlas::Bitmap& GlyphAtlas::bitmap(const Glyph& glyph, const Key& key) {
  if (bitmaps_.size() == kTableSize * 3 / 4) forget_keys();
  Slot& found = slot(key);
  if (found.number != 0) return bitmaps_[found.number - 1];
  Bitmap& made = bitmaps_.emplace_back(Bitmap{.key = key});
  found.number = bitmaps_.size();
  const auto [a, b, c, d] = key.matrix;
  draw_bitmap(polygon(glyph, Transform{a, b, c, d}.largest_scale()), made);
  return made;
}

/// The key's slot, or a free one that is made ready for it.
GlyphAtlas::Slot& GlyphAtlas::slot(const Key& key) {
  const auto matrix = std::bit_cast<std::array<std::uint64_t, 2>>(key.matrix);
  std::uint64_t hash =
      reinterpret_cast<std::uintptr_t>(key.outline) * 16 + key.quarters[0] * 4 + key.quarters[1];
  for (const std::uint64_t word : matrix) hash = (hash ^ (hash >> 29) ^ word) * 0x9e3779b97f4a7c15;
  const auto check = static_cast<std::uint16_t>(hash >> 32);
  for (std::size_t i = hash >> 48;; ++i) {
    Slot& candidate = table_[i % kTableSize];
    if (candidate.number == 0) return candidate = {check, 0};
    if (candidate.check == check && bitmaps_[candidate.number - 1].key == key) return candidate;
  }
}

const Polygon& GlyphAtlas::polygon(const Glyph& glyph, float scale) {
  const float tolerance = tolerance_for(scale);
  const auto [entry, added] = outlines_.try_emplace({glyph.outline.get(), tolerance});
  Outline& outline = entry->second;
  if (added) {
    outline.owner = glyph.outline;
    flatten(*glyph.outline, tolerance, outline.polygon);
    outline_points_ += outline.polygon.points.size() + 1;
  }
  return outline.polygon;
}

void GlyphAtlas::draw_bitmap(const Polygon& outline, Bitmap& bitmap) {
  const auto [a, b, c, d] = bitmap.key.matrix;
  Transform transform{a,
                      b,
                      c,
                      d,
                      static_cast<float>(bitmap.key.quarters[0]) / 4,
                      static_cast<float>(bitmap.key.quarters[1]) / 4};
  const PixelRect ink = pixels_touched(
      mapped_extent(outline.bounds, transform).intersected(Rect{}.grown(kGlyphReach)));
  if (ink.empty()) return;
  transform.tx -= static_cast<float>(ink.left);
  transform.ty -= static_cast<float>(ink.top);
  const CellGrid grid = CellGrid::covering(round_up(ink.width(), kVectorBytes), ink.height());
  glyph_coverage_.clear();
  rasterizer_.fill(outline, FillRule::NonZero, transform, grid, {0, grid.bands}, glyph_coverage_);

  const std::size_t stride = grid.width();
  bitmap.box = {ink.left, ink.top, ink.left + grid.width(), ink.bottom};
  bitmap.offset = alphas_.size();
  alphas_.resize(alphas_.size() + stride * grid.height());
  for (const Strip& strip : glyph_coverage_.strips) {
    std::uint8_t* const origin = &alphas_[bitmap.offset + strip.band * kCellHeight * stride +
                                          strip.column * kTileCells * kCellWidth];
    const auto put = [&](int cell, const CellAlphas& cover) {
      for (int row = 0; row < kCellHeight; ++row)
        std::memcpy(origin + row * stride + cell * kCellWidth, &cover.alpha[row * kCellWidth],
                    kCellWidth);
    };
    const CellAlphas* next = glyph_coverage_.alphas.data() + strip.first_alphas;
    for (CellMask cells = strip.partial; cells != 0;) put(take_first_cell(cells), *next++);
    for (CellMask cells = strip.solid; cells != 0;) put(take_first_cell(cells), kFullCell);
  }
}

void GlyphAtlas::join_bitmaps(const PixelRect& area) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::Full128<std::uint8_t> bytes;
  const std::size_t stride = area.width();
  canvas_.assign(stride * area.height(), 0);
  for (const Placed& glyph : placed_) {
    const int width = glyph.box.width();
    const std::uint8_t* from = &alphas_[glyph.offset];
    std::uint8_t* row =
        &canvas_[(glyph.box.top - area.top) * stride + (glyph.box.left - area.left)];
    for (int y = glyph.box.height(); y > 0; --y, row += stride) {
      for (int x = 0; x < width; x += kVectorBytes, from += kVectorBytes)
        hn::StoreU(hn::SaturatedAdd(hn::LoadU(bytes, row + x), hn::LoadU(bytes, from)), bytes,
                   row + x);
    }
  }
}

void GlyphAtlas::cut_into_strips(const PixelRect& area, const PixelRect& shown) {
  namespace hn = hwy::HWY_NAMESPACE;
  const std::size_t stride = area.width();
  const auto two_rows = [stride](const std::uint8_t* from) {
    const hn::Full64<std::uint8_t> row;
    return hn::Combine(hn::Full128<std::uint8_t>(), hn::LoadU(row, from + stride),
                       hn::LoadU(row, from));
  };
  const int end = shown.right / kCellWidth;
  for (int y = shown.top; y < shown.bottom; y += kCellHeight) {
    const std::uint8_t* from = &canvas_[(y - area.top) * stride + (shown.left - area.left)];
    for (int cell = shown.left / kCellWidth; cell < end;) {
      const int column = cell / kTileCells;
      StripWriter strip(strips_, y / kCellHeight, column);
      for (const int last = std::min(end, (column + 1) * kTileCells); cell < last; ++cell) {
        strip.add(cell & (kTileCells - 1), two_rows(from), two_rows(from + 2 * stride));
        from += kCellWidth;
      }
      strip.finish();
    }
  }
}

}  // namespace steadylight::render
