#include "render/cpu/cpu_renderer.h"

#include "base/check.h"
#include "render/cpu/cpu_painter.h"
#include "render/staged_list.h"

namespace steadylight::render {

struct CpuRenderer::State {
  explicit State(const CpuSettings& settings)
      : pool(std::max(settings.threads, 1)),
        painter(pool, settings.instruction_set),
        list(pool, settings.background, settings.instruction_set) {}

  WorkerPool pool;
  CpuPainter painter;
  StagedList list;
};

CpuRenderer::CpuRenderer(const CpuSettings& settings) : state_(std::make_unique<State>(settings)) {
  resize(settings.width, settings.height);
}

CpuRenderer::~CpuRenderer() = default;

void CpuRenderer::apply(displaylist::Patch& patch) {
  state_->list.apply(patch);
}

void CpuRenderer::resize(int width, int height) {
  state_->list.resize(width, height);
}

bool CpuRenderer::prepare() {
  return state_->list.prepare(state_->painter);
}

void CpuRenderer::draw(const PixelView& target, int age) {
  SL_CHECK((PixelRect{0, 0, target.width, target.height} == state_->list.bounds()));
  state_->painter.draw(state_->list.next_frame(state_->painter, age), target);
}

std::int64_t CpuRenderer::damaged_pixels() const {
  return state_->list.damaged_pixels();
}

void CpuRenderer::damaged_rects(std::size_t limit, std::vector<PixelRect>& rects) const {
  state_->list.damaged_rects(limit, rects);
}

}  // namespace steadylight::render
