#pragma once

#include <array>
#include <deque>
#include <vector>

#include "render/visible_steps.h"

namespace steadylight::render {

/// The width of the textures that hold layers and streams. Every OpenGL ES 3.0 driver allows it.
inline constexpr int kAtlasWidth = 2048;

enum class QuadKind : std::uint8_t {
  Color,
  Gradient,
  Image,
  Layer,
  /// A layer that takes the place of what is below it, as far as its mask says.
  Replacement,
};

/// A run of cells, as the vertex shader reads it. A place is x | y << 16.
struct Quad {
  std::uint32_t place = 0;
  /// The run's place in the picture or, for a layer, in the atlas.
  std::uint32_t source = 0;
  /// width | QuadKind << 16 | BlendMode << 20 | MaskMode << 28
  std::uint32_t form = 0;
  /// Quads that overlap are drawn in this order.
  std::uint32_t order = 0;
  /// The index of its first cell's alphas, or kSolid. For a layer, the place of its mask.
  std::uint32_t cover = kSolid;
  /// A colour, an index into the paints, or a layer's opacity.
  std::uint32_t value = 0;
  /// The place of what a layer blends with.
  std::uint32_t below = 0;
  /// One more than an index into the images, or 0.
  std::uint32_t image = 0;

  static constexpr std::uint32_t kSolid = ~0U;
};

/// A paint is three of these: its matrix, then the kind of gradient and its number of segments, or
/// an image's edge and opacity. Each segment adds one: its start, scale and two colours.
using PaintWords = std::array<std::uint32_t, 4>;

/// Turns tiles into quads. It makes no GL call.
///
/// Each tile's part of a layer gets a slot in the atlas of the next deeper pass. So all layers of
/// one depth take one pass, however many they are. For a blend mode, what lies below goes to a slot
/// too.
class Batch {
 public:
  struct Pass {
    std::vector<Quad> quads;
    bool blends = false;
    /// Where the next slot may start.
    int free_x = 0;
    int free_y = 0;

    int atlas_rows() const { return free_y + kCellHeight; }
  };

  /// Empties it, and keeps its memory.
  void clear();
  /// The pixel at `corner` goes to the target's top left.
  void add_tile(const Composition& composition, int band, int column, const PixelRect& corner);
  /// Whether it should be drawn before more is added.
  bool is_full() const;
  /// Brings the quads of each image together.
  void finish();

  /// Drawn first, with no blending.
  std::vector<Quad> clears;
  /// The first draws into the target. Only `depth` of them are in use.
  std::deque<Pass> passes;
  std::size_t depth = 0;
  std::vector<CellAlphas> alphas;
  std::vector<PaintWords> paints;
  std::vector<const Shader*> images;

 private:
  /// Where some cells of the tile are drawn.
  struct Slot {
    std::size_t pass = 0;
    CellMask cells = 0;
    /// Of the tile's cell 0.
    int x = 0;
    int y = 0;

    std::uint32_t place_of(int cell) const { return (x + cell * kCellWidth) | y << 16; }
  };
  /// What a mark's quads share, once it has been met in this batch.
  struct Known {
    std::uint32_t batch = 0;
    Quad quad;
  };

  Pass& pass_at(std::size_t index);
  Slot new_slot(std::size_t pass, CellMask cells);
  void add_steps(std::span<const Step> steps, const Layer* layer, const Slot& slot);
  void add_layer(const LayerSteps& steps, const Slot& slot, const Slot* below);
  void add_replacement(const Step& step, const Slot& slot, const Slot& below);
  void add_composite(Quad quad, const Slot& slot, const Slot& content, const Slot& mask,
                     const Slot* below);
  void add_step(const Step& step, Quad quad, const Slot& slot);
  void add_runs(Quad quad, CellMask cells, const Slot& slot, std::vector<Quad>& quads) const;
  const Quad& quad_for(const Mark& mark);
  void add_paint(const Shader& shader);

  VisibleSteps visible_;
  /// The tile in the picture.
  Slot tile_;
  std::uint32_t background_ = 0;
  CellMask bare_ = 0;
  int atlas_rows_ = 0;
  /// By the marks' order.
  std::vector<Known> known_;
  std::uint32_t serial_ = 1;
};

}  // namespace steadylight::render
