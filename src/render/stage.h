#pragma once

#include <deque>
#include <vector>

#include "displaylist/display_list.h"
#include "render/surface.h"

namespace steadylight::render {

/// Turns the changes of a display list into updates of a surface's marks. It visits only the
/// changed items and what lies in them.
///
/// A group with shadows or a blur is drawn to a surface of its own. The filtered picture is then
/// one mark, which is kept until something in the group changes.
class Stage {
 public:
  Stage(WorkerPool& pool, InstructionSet set)
      : pool_(pool), coverers_(pool.workers(), ShapeCoverer(set)), surface_(pool, coverers_) {}

  /// Starts again from nothing, at the next update.
  void reset(CellGrid grid, std::uint32_t background);
  void update(const displaylist::DisplayList& list, Painter& painter);

  Surface& surface() { return surface_; }

 private:
  using ItemId = displaylist::ItemId;

  /// What an item takes from its parent.
  struct Inherited {
    Placement placement;
    const Layer* layer = nullptr;
    bool shown = true;
    bool clip_changed = false;
    bool look_changed = false;
    /// How far a filter's picture may reach past the surface, in pixels.
    int margin = 0;
  };

  StagedItem& staged(ItemId id) { return staged_[static_cast<std::size_t>(id)]; }
  void renumber();
  void number(ItemId id, int depth, bool on_surface);
  ItemId item_to_visit_for(ItemId changed);
  Inherited inherited_by(ItemId id);
  void visit(ItemId id, const Inherited& inherited, Surface& surface);
  void visit_mark(ItemId id, const Inherited& inherited, Surface& surface);
  void visit_group(ItemId id, const displaylist::Group& group, Inherited inherited,
                   Surface& surface);
  bool has_changes_within(const StagedItem& group);
  void push_clip(ItemId id, const displaylist::Group& group, bool moved, Inherited& inherited);
  void set_orders(ItemId id, Layer& layer);
  void draw_filtered(ItemId id, const displaylist::Group& group, int margin);
  void forget_children(ItemId id);
  void collect_marks(ItemId id, std::vector<MarkUpdate>& marks);
  Rect extent_of_children(ItemId id, const Transform& transform);
  std::span<const ItemId> children_of(ItemId id);

  WorkerPool& pool_;
  std::vector<ShapeCoverer> coverers_;
  Surface surface_;
  const displaylist::DisplayList* list_ = nullptr;
  Painter* painter_ = nullptr;
  /// By id. A deque, since marks and clips point into it.
  std::deque<StagedItem> staged_;
  std::uint32_t numbering_ = 0;
  std::uint32_t next_order_ = 0;
  std::vector<MarkUpdate> marks_;
  std::vector<ItemId> to_visit_;
};

}  // namespace steadylight::render
