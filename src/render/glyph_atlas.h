#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "geometry/rasterizer.h"
#include "geometry/shape.h"

namespace steadylight::render {

/// Keeps glyphs as alpha bitmaps, by outline, exact matrix and quarter-pixel position, and puts
/// runs together from them. When its budget is used up it starts afresh.
class GlyphAtlas {
 public:
  explicit GlyphAtlas(InstructionSet set);

  /// Large glyphs and those in perspective are drawn as paths instead.
  static bool suits(const GlyphRun& run, const Transform& transform);

  /// Appends the run's strips in `bands`. They do not depend on what the atlas held.
  void fill(const GlyphRun& run, const Transform& transform, CellGrid grid, BandRange bands,
            Coverage& coverage);

 private:
  struct Key {
    const Path* outline = nullptr;
    std::array<float, 4> matrix{};
    std::array<int, 2> quarters{};

    bool operator==(const Key&) const = default;
  };
  struct Bitmap {
    Key key;
    /// From the pen's pixel. The width is a whole number of vectors.
    PixelRect box;
    std::uint32_t offset = 0;
  };
  /// Of a hash table that is small enough to stay in cache.
  struct Slot {
    std::uint16_t check = 0;
    /// One more than the bitmap's index, or 0.
    std::uint16_t number = 0;
  };
  struct Outline {
    SharedPath owner;  ///< Keeps the address from being used for another glyph.
    Polygon polygon;
  };
  struct Placed {
    PixelRect box;
    std::uint32_t offset = 0;
  };

  void make_room();
  void forget_keys();
  const Bitmap& bitmap(const Glyph& glyph, const Key& key);
  Slot& slot(const Key& key);
  const Polygon& polygon(const Glyph& glyph, float scale);
  void draw_bitmap(const Polygon& outline, Bitmap& bitmap);
  void join_bitmaps(const PixelRect& area);
  void cut_into_strips(const PixelRect& area, const PixelRect& shown);

  std::map<std::pair<const Path*, float>, Outline> outlines_;
  std::size_t outline_points_ = 0;
  std::vector<Bitmap> bitmaps_;
  std::vector<Slot> table_;
  std::vector<std::uint8_t> alphas_;

  Rasterizer rasterizer_;
  Coverage glyph_coverage_;
  std::vector<Placed> placed_;
  std::vector<std::uint8_t> canvas_;
  StripBuffer strips_;
};

}  // namespace steadylight::render
