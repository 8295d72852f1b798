#pragma once

#include <vector>

#include "render/stage.h"

namespace steadylight::render {

/// What every renderer keeps: a display list, its marks, and the damage of its last frames.
/// CpuRenderer describes the calls.
class StagedList {
 public:
  /// It needs a size before it is prepared.
  StagedList(WorkerPool& pool, const Color& background,
             InstructionSet set = default_instruction_set())
      : background_(premultiplied(background)), stage_(pool, set) {}

  void apply(displaylist::Patch& patch);
  /// Also drops every picture that a painter has made, so that another can take over.
  void resize(int width, int height);
  bool prepare(Painter& painter);
  /// Prepares if needed, ends the frame, and returns what a buffer of that age lacks. That holds
  /// until the next call of any of these.
  Composition next_frame(Painter& painter, int age);

  const PixelRect& bounds() const { return bounds_; }
  std::int64_t damaged_pixels() const;
  void damaged_rects(std::size_t limit, std::vector<PixelRect>& rects) const;

 private:
  std::uint32_t background_;
  PixelRect bounds_;
  displaylist::DisplayList list_;
  Stage stage_;
  bool prepared_ = false;
  displaylist::DamageHistory history_;
};

}  // namespace steadylight::render
