#include "render/staged_list.h"

#include "base/check.h"
#include "render/limits.h"
#include "render/pixel_rects.h"

namespace steadylight::render {

void StagedList::apply(displaylist::Patch& patch) {
  prepared_ = prepared_ && patch.empty();
  list_.apply(patch);
}

void StagedList::resize(int width, int height) {
  SL_CHECK(width > 0 && width <= kMaxTargetSide && height > 0 && height <= kMaxTargetSide);
  const CellGrid grid = CellGrid::covering(width, height);
  bounds_ = {0, 0, width, height};
  stage_.reset(grid, background_);
  history_.reset(grid);
  prepared_ = false;
}

bool StagedList::prepare(Painter& painter) {
  if (!prepared_) {
    stage_.update(list_, painter);
    list_.forget_changes();
    prepared_ = true;
  }
  return !stage_.surface().damage().empty();
}

Composition StagedList::next_frame(Painter& painter, int age) {
  prepare(painter);
  Surface& surface = stage_.surface();
  const displaylist::Damage& missed = history_.advance(surface.damage(), age);
  surface.damage().clear();
  return surface.composition(missed);
}

std::int64_t StagedList::damaged_pixels() const {
  return std::min(history_.latest().pixels(), std::int64_t{bounds_.right} * bounds_.bottom);
}

void StagedList::damaged_rects(std::size_t limit, std::vector<PixelRect>& rects) const {
  history_.latest().rects(limit, rects);
  for (PixelRect& rect : rects) rect = intersection(rect, bounds_);
}

}  // namespace steadylight::render
