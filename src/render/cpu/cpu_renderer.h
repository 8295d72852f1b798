#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "displaylist/patch.h"
#include "geometry/instruction_set.h"
#include "render/limits.h"
#include "steadylight/base/color.h"
#include "steadylight/base/pixels.h"

namespace steadylight::render {

struct CpuSettings {
  int width = 0;
  int height = 0;
  /// What lies under the display list.
  Color background;
  /// Counts the calling thread. The bytes drawn do not depend on it.
  int threads = 1;
  /// One of instruction_sets(). The bytes do not depend on it either.
  InstructionSet instruction_set = default_instruction_set();
};

/// Holds a display list and keeps buffers up to date with it. For one thread at a time.
class CpuRenderer {
 public:
  /// Each side must be from 1 to kMaxTargetSide.
  explicit CpuRenderer(const CpuSettings& settings);
  ~CpuRenderer();

  /// Takes the changes and leaves `patch` empty, with its memory.
  void apply(displaylist::Patch& patch);
  /// The next frame is drawn whole, at this size.
  void resize(int width, int height);

  /// Works out the coverage of what changed. Returns whether any pixel may differ from the last
  /// frame drawn; if none does, no frame is needed.
  bool prepare();
  /// Prepares if needed, and draws one frame. `target` holds the frame of `age` draws ago (1 is the
  /// last one), or anything if `age` is 0. It is written and never read.
  void draw(const PixelView& target, int age);

  /// How many pixels the last draw found changed since the draw before it.
  std::int64_t damaged_pixels() const;
  /// Replaces `rects` by at most `limit` rectangles that hold those pixels.
  void damaged_rects(std::size_t limit, std::vector<PixelRect>& rects) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace steadylight::render
