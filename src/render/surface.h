#pragma once

#include <memory>
#include <vector>

#include "displaylist/display_list.h"
#include "render/painter.h"
#include "render/shape_coverer.h"
#include "render/worker_pool.h"

namespace steadylight::render {

/// What the renderer keeps of an item.
struct StagedItem {
  /// Its subtree takes the orders from mark.order up to end_order.
  std::uint32_t end_order = 0;
  /// The numbering that last reached it.
  std::uint32_t numbering = 0;
  bool shown = false;
  bool paint_changed = true;
  /// Of a group with a filter: something in it has changed.
  bool content_changed = false;
  /// Of a backdrop blur, in pixels.
  float backdrop_sigma = 0;
  /// For a group, those of its children.
  Placement placement;

  CoveredShape shape;
  Mark mark;

  /// What a group pushes.
  struct Pushed {
    CoveredShape clip_shape;
    ClipChain clip;
    Layer layer;
    /// With a filter: from its children to the picture that was made of them.
    Transform in_picture;
  };
  std::unique_ptr<Pushed> pushed;

  /// Drops all but its place in the order.
  void forget() {
    *this = {.end_order = end_order, .numbering = numbering, .mark = {.order = mark.order}};
  }
};

/// A mark whose coverage or paint is out of date.
struct MarkUpdate {
  enum class Kind : std::uint8_t {
    Repaint,  ///< Its coverage holds.
    Reshape,  ///< Only its shape differs.
    Reclip,   ///< Only its clip differs.
    Replace,
  };

  StagedItem* staged = nullptr;
  /// A group's mark shows the picture in its shader.
  const displaylist::Item* item = nullptr;
  Kind kind = Kind::Replace;
  /// Where a Reshape or Reclip has changed the coverage.
  BandRange reshaped;
};

/// A picture's marks, sorted into tiles, and the cells that changed since it was last drawn.
class Surface {
 public:
  /// There is a coverer for each worker.
  Surface(WorkerPool& pool, std::span<ShapeCoverer> coverers) : pool_(pool), coverers_(coverers) {}

  /// Drops all marks, and damages everything.
  void reset(CellGrid grid, std::uint32_t background);
  /// Gives it all its marks anew, in their order. Those that it had keep their coverage.
  void set_marks(std::span<const MarkUpdate> marks);
  /// Takes away the pixels of a mark that set_marks() will leave out.
  void erase(StagedItem& staged);
  /// Updates come in the order of their marks.
  void queue(const MarkUpdate& update) { updates_.push_back(update); }
  /// Carries out the updates.
  void update(Painter& painter);

  CellGrid grid() const { return damage_[0].grid(); }
  displaylist::Damage& damage() { return damage_[0]; }
  Composition composition(const displaylist::Damage& cells) const {
    return {bins_, cells, background_};
  }

 private:
  struct Backdrop {
    StagedItem* staged = nullptr;
    bool stale = true;
  };

  void update_mark(MarkUpdate& update, int worker);
  void spoil_backdrops_over(const StagedItem& changed);
  void blur_backdrop(StagedItem& backdrop, Painter& painter);
  PixelRect backdrop_source(const StagedItem& backdrop) const;

  WorkerPool& pool_;
  std::span<ShapeCoverer> coverers_;
  std::uint32_t background_ = 0;
  std::vector<const Mark*> marks_;
  std::vector<Backdrop> backdrops_;
  std::vector<MarkUpdate> updates_;
  TileBins bins_;
  bool bins_stale_ = true;
  /// One per worker. The first has the sum.
  std::vector<displaylist::Damage> damage_;
};

}  // namespace steadylight::render
