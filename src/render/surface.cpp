#include "render/surface.h"

#include <algorithm>
#include <utility>

#include "render/pixel_rects.h"

namespace steadylight::render {
namespace {

using displaylist::BackdropBlur;
using displaylist::Draw;

/// Less work than this is done sooner than another thread wakes.
constexpr std::size_t kManyUpdates = 32;

}  // namespace

void Surface::reset(CellGrid grid, std::uint32_t background) {
  background_ = background;
  damage_.assign(coverers_.size(), displaylist::Damage(grid));
  damage().add_everything();
  set_marks({});
}

void Surface::set_marks(std::span<const MarkUpdate> marks) {
  marks_.clear();
  backdrops_.clear();
  for (const MarkUpdate& mark : marks) {
    marks_.push_back(&mark.staged->mark);
    if (std::get_if<BackdropBlur>(mark.item) != nullptr) backdrops_.push_back({mark.staged});
  }
  bins_stale_ = true;
}

void Surface::erase(StagedItem& staged) {
  damage().add(staged.shape.coverage);
  staged.forget();
}

void Surface::update(Painter& painter) {
  // Sorting all marks anew costs less than moving many of them.
  bins_stale_ = bins_stale_ || updates_.size() * 4 > marks_.size();
  for (const MarkUpdate& update : updates_) {
    spoil_backdrops_over(*update.staged);
    if (!bins_stale_ && update.kind == MarkUpdate::Kind::Replace) bins_.remove(update.staged->mark);
  }
  const bool many = updates_.size() >= kManyUpdates;
  pool_.for_each(updates_.size(), many,
                 [&](std::size_t index, int worker) { update_mark(updates_[index], worker); });
  for (std::size_t worker = 1; many && worker < damage_.size(); ++worker) {
    damage().add(damage_[worker]);
    damage_[worker].clear();
  }
  for (const MarkUpdate& update : updates_) {
    spoil_backdrops_over(*update.staged);
    if (bins_stale_) continue;
    if (update.kind == MarkUpdate::Kind::Replace) bins_.add(update.staged->mark);
    bins_.renew(update.staged->mark, update.reshaped);
  }
  updates_.clear();
  if (std::exchange(bins_stale_, false)) bins_.reset(grid(), marks_);
  for (Backdrop& backdrop : backdrops_) {
    if (!backdrop.stale) continue;
    blur_backdrop(*backdrop.staged, painter);
    spoil_backdrops_over(*backdrop.staged);
    backdrop.stale = false;
  }
}

void Surface::update_mark(MarkUpdate& update, int worker) {
  StagedItem& staged = *update.staged;
  displaylist::Damage& damage = damage_[worker];
  ShapeCoverer& coverer = coverers_[worker];
  const Draw* draw = std::get_if<Draw>(update.item);
  const StrokeStyle* stroke = draw != nullptr && draw->stroke ? &*draw->stroke : nullptr;
  if (update.kind == MarkUpdate::Kind::Reshape) {
    update.reshaped = coverer.reshape(draw->shape, stroke, staged.placement, staged.shape, damage);
    return;
  }
  if (update.kind == MarkUpdate::Kind::Reclip) {
    update.reshaped = coverer.reclip(draw->shape, stroke, staged.placement, staged.shape, damage);
    return;
  }
  damage.add(staged.shape.coverage);
  if (!staged.shown) return staged.shape.coverage.clear();
  if (update.kind == MarkUpdate::Kind::Replace) {
    if (draw != nullptr) {
      coverer.cover(draw->shape, stroke, staged.placement, staged.shape);
    } else if (const auto* backdrop = std::get_if<BackdropBlur>(update.item)) {
      coverer.cover(backdrop->shape, nullptr, staged.placement, staged.shape);
      staged.backdrop_sigma = backdrop->sigma * staged.placement.transform.largest_scale();
    } else {
      staged.shape.tolerance = 0;
      coverer.cover(area_of(staged.mark.shader.picture_area), nullptr,
                    {{}, staged.placement.grid, staged.placement.clip}, staged.shape);
    }
    damage.add(staged.shape.coverage);
  }
  if (draw != nullptr && !staged.shape.coverage.empty()) {
    staged.mark.shader.assign(draw->paint, staged.placement.transform,
                              std::exchange(staged.paint_changed, false));
  }
}

void Surface::spoil_backdrops_over(const StagedItem& changed) {
  if (backdrops_.empty()) return;
  const PixelRect bounds = changed.shape.coverage.bounds();
  for (Backdrop& backdrop : backdrops_) {
    if (backdrop.stale || backdrop.staged->mark.order < changed.mark.order) continue;
    backdrop.stale = !intersection(bounds, backdrop_source(*backdrop.staged)).empty();
  }
}

PixelRect Surface::backdrop_source(const StagedItem& backdrop) const {
  if (backdrop.shape.coverage.empty()) return {};
  const PixelRect reached =
      grown(backdrop.shape.coverage.bounds(), blur_reach(backdrop.backdrop_sigma));
  return intersection(whole_cells(reached), pixels_of(grid()));
}

void Surface::blur_backdrop(StagedItem& backdrop, Painter& painter) {
  const PixelRect source = backdrop_source(backdrop);
  if (source.empty()) return;
  displaylist::Damage cells(grid());
  cells.add(source);
  const Composition below{bins_, cells, background_, backdrop.mark.order};
  backdrop.mark.shader.assign(painter.blurred(below, source, backdrop.backdrop_sigma),
                              aligned_for_filter(source));
  backdrop.mark.shader.replaces = true;
  damage().add(backdrop.shape.coverage);
}

}  // namespace steadylight::render
