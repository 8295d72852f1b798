#include "render/renderer.h"

#include <future>

#include "base/check.h"
#include "base/log.h"
#include "render/cpu/cpu_painter.h"
#include "render/gles/gpu.h"

namespace steadylight::render {

Result<RendererKind> parse_renderer_kind(std::string_view name) {
  if (name == "auto") return RendererKind::Auto;
  if (name == "cpu") return RendererKind::Cpu;
  if (name == "gles") return RendererKind::Gles;
  return fail("'{}' is no renderer; use auto, cpu or gles", name);
}

struct Renderer::State {
  explicit State(const RendererSettings& settings)
      : pool(std::max(settings.threads, 1)), cpu(pool, {}), list(pool, settings.background) {
    list.resize(settings.width, settings.height);
  }
  ~State() { painter(); }

  /// Whoever draws now, ready to.
  Painter& painter() {
    if (!gpu) return cpu;
    const Result<Painter*> ready = gpu->begin();
    if (ready) return **ready;
    give_up_gpu(ready.error());
    return cpu;
  }

  void restage() { list.resize(list.bounds().right, list.bounds().bottom); }

  void give_up_gpu(const Error& error) {
    log_warning("the GPU failed, so the CPU draws from now on: {}", error.message);
    restage();
    gpu.reset();
  }

  void take_gpu_if_ready() {
    if (!starting.valid() ||
        starting.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return;
    starting.get();
    if (!started) return log_info("drawing on the CPU: {}", started.error().message);
    gpu = std::move(*started);
    log_info("drawing on the GPU: {}", gpu->description());
    restage();
  }

  WorkerPool pool;
  CpuPainter cpu;
  /// Set by the thread of `starting`.
  Result<std::unique_ptr<Gpu>> started;
  std::future<void> starting;
  /// It outlives the list, which holds textures.
  std::unique_ptr<Gpu> gpu;
  StagedList list;
};

Result<Renderer> Renderer::create(const RendererSettings& settings) {
  auto state = std::make_unique<State>(settings);
  if (settings.kind == RendererKind::Gles) {
    auto gpu = open_gpu(settings.gpu);
    if (!gpu) return fail("cannot draw with OpenGL ES: {}", gpu.error().message);
    state->gpu = std::move(*gpu);
  } else if (settings.kind == RendererKind::Auto &&
             (settings.auto_accepts_software || !settings.gpu.device.empty() ||
              !find_render_node().empty())) {
    GpuSettings gpu = settings.gpu;
    gpu.accepts_software = settings.auto_accepts_software;
    state->starting = std::async(std::launch::async,
                                 [&started = state->started, gpu] { started = open_gpu(gpu); });
  }
  return Renderer(std::move(state));
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::apply(displaylist::Patch& patch) {
  state_->list.apply(patch);
}

void Renderer::resize(int width, int height) {
  state_->painter();
  state_->list.resize(width, height);
  if (state_->gpu) state_->gpu->forget_targets();
}

bool Renderer::prepare() {
  return state_->list.prepare(state_->painter());
}

OwnedFd Renderer::draw(const PixelView& target, int age, int fd) {
  State& state = *state_;
  SL_CHECK((PixelRect{0, 0, target.width, target.height} == state.list.bounds()));
  state.take_gpu_if_ready();
  state.painter();
  if (state.gpu) {
    Result<OwnedFd> fence = state.gpu->draw(state.list, target, fd, age);
    if (fence) return std::move(*fence);
    state.give_up_gpu(fence.error());
  }
  state.cpu.draw(state.list.next_frame(state.cpu, age), target);
  return {};
}

Result<> Renderer::draw(const Framebuffer& target) {
  state_->painter();
  if (!state_->gpu) return fail("only the GPU can draw into a framebuffer");
  return state_->gpu->draw(state_->list, target);
}

std::int64_t Renderer::damaged_pixels() const {
  return state_->list.damaged_pixels();
}

void Renderer::damaged_rects(std::size_t limit, std::vector<PixelRect>& rects) const {
  state_->list.damaged_rects(limit, rects);
}

std::optional<GpuCounts> Renderer::gpu_counts() const {
  return state_->gpu ? std::optional(state_->gpu->counts()) : std::nullopt;
}

}  // namespace steadylight::render
