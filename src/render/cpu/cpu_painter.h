#pragma once

#include <string_view>
#include <vector>

#include "render/cpu/compositor.h"
#include "render/cpu/filters.h"
#include "render/worker_pool.h"

namespace steadylight::render {

/// Draws compositions into memory, on the pool's threads.
class CpuPainter final : public Painter {
 public:
  explicit CpuPainter(WorkerPool& pool, InstructionSet instruction_set = default_instruction_set());

  void draw(const Composition& composition, const PixelView& target);

  Picture filtered(const Composition& content, const displaylist::Group& group,
                   const Transform& transform) override;
  Picture blurred(const Composition& backdrop, const PixelRect& area, float sigma) override;

 private:
  const Kernels& kernels_;
  WorkerPool& pool_;
  Filters filters_;
  /// One per worker.
  std::vector<Compositor> compositors_;
};

}  // namespace steadylight::render
