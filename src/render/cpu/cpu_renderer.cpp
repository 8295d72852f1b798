#include "render/cpu/cpu_renderer.h"

#include "base/check.h"
#include "render/cpu/stage.h"
#include "render/pixel_rects.h"

namespace steadylight::render {
namespace {

const Kernels& kernels_for(std::string_view name) {
  const std::span<const Kernels* const> all = supported_kernels();
  const auto found = std::find_if(all.begin(), all.end(), [&](const Kernels* kernels) {
    return name.empty() || kernels->name == name;
  });
  SL_CHECK(found != all.end());
  return **found;
}

}  // namespace

std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> names;
  for (const Kernels* kernels : supported_kernels()) names.push_back(kernels->name);
  return names;
}

struct CpuRenderer::State {
  explicit State(const CpuSettings& settings)
      : background(premultiplied(settings.background)),
        stage(kernels_for(settings.instruction_set), std::max(settings.threads, 1)) {}

  std::uint32_t background;
  PixelRect bounds;
  displaylist::DisplayList list;
  Stage stage;
  bool prepared = false;
  displaylist::DamageHistory history;
};

CpuRenderer::CpuRenderer(const CpuSettings& settings) : state_(std::make_unique<State>(settings)) {
  resize(settings.width, settings.height);
}

CpuRenderer::~CpuRenderer() = default;

void CpuRenderer::apply(displaylist::Patch& patch) {
  state_->prepared = state_->prepared && patch.empty();
  state_->list.apply(patch);
}

void CpuRenderer::resize(int width, int height) {
  SL_CHECK(width > 0 && width <= kMaxTargetSide && height > 0 && height <= kMaxTargetSide);
  const CellGrid grid = CellGrid::covering(width, height);
  state_->bounds = {0, 0, width, height};
  state_->stage.reset(grid, state_->background);
  state_->history.reset(grid);
  state_->prepared = false;
}

bool CpuRenderer::prepare() {
  if (!state_->prepared) {
    state_->stage.update(state_->list);
    state_->list.forget_changes();
    state_->prepared = true;
  }
  return !state_->stage.surface().damage().empty();
}

void CpuRenderer::draw(const PixelView& target, int age) {
  SL_CHECK(target.width == state_->bounds.right && target.height == state_->bounds.bottom);
  prepare();
  Surface& surface = state_->stage.surface();
  surface.draw(state_->history.advance(surface.damage(), age), target);
  surface.damage().clear();
}

std::int64_t CpuRenderer::damaged_pixels() const {
  const PixelRect& bounds = state_->bounds;
  return std::min(state_->history.latest().pixels(), std::int64_t{bounds.right} * bounds.bottom);
}

void CpuRenderer::damaged_rects(std::size_t limit, std::vector<PixelRect>& rects) const {
  state_->history.latest().rects(limit, rects);
  for (PixelRect& rect : rects) rect = intersection(rect, state_->bounds);
}

}  // namespace steadylight::render
