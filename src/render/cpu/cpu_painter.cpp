#include "render/cpu/cpu_painter.h"

#include <algorithm>

#include "base/check.h"

namespace steadylight::render {
namespace {

/// Less work than this is done sooner than another thread wakes.
constexpr std::int64_t kManyPixels = 100'000;
constexpr int kBandsPerTurn = 4;

}  // namespace

CpuPainter::CpuPainter(WorkerPool& pool, InstructionSet instruction_set)
    : kernels_(kernels_for(instruction_set)), pool_(pool), filters_(kernels_) {
  compositors_.reserve(pool.workers());
  for (int i = 0; i < pool.workers(); ++i) compositors_.emplace_back(kernels_);
}

void CpuPainter::draw(const Composition& composition, const PixelView& target) {
  const int bands = composition.cells.grid().bands;
  if (compositors_.size() == 1 || composition.cells.pixels() < kManyPixels)
    return compositors_[0].draw(composition, {0, bands}, target);
  pool_.for_each((bands + kBandsPerTurn - 1) / kBandsPerTurn, true,
                 [&](std::size_t turn, int worker) {
                   const int first = static_cast<int>(turn) * kBandsPerTurn;
                   compositors_[worker].draw(
                       composition, {first, std::min(first + kBandsPerTurn, bands)}, target);
                 });
}

Picture CpuPainter::filtered(const Composition& content, const displaylist::Group& group,
                             const Transform& transform) {
  return filters_.filtered(content, group, transform);
}

Picture CpuPainter::blurred(const Composition& backdrop, const PixelRect& area, float sigma) {
  return filters_.blurred(backdrop, area, sigma);
}

}  // namespace steadylight::render
