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

namespace {

/// Raises a flag, if there is one, for as long as it lives.
class DriverCall {
 public:
  explicit DriverCall(std::atomic<bool>* flag) : flag_(flag) {
    if (flag_ != nullptr) *flag_ = true;
  }
  DriverCall(const DriverCall&) = delete;
  DriverCall& operator=(const DriverCall&) = delete;
  ~DriverCall() {
    if (flag_ != nullptr) *flag_ = false;
  }

 private:
  std::atomic<bool>* flag_;
};

}  // namespace

struct Renderer::State {
  explicit State(const RendererSettings& wanted)
      : settings(wanted),
        pool(std::max(wanted.threads, 1)),
        cpu(pool),
        list(pool, wanted.background) {
    list.resize(wanted.width, wanted.height);
  }
  ~State() { painter(); }

  DriverCall enter() const { return DriverCall(gpu ? in_driver : nullptr); }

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

  Result<std::unique_ptr<Gpu>> open(bool accepts_software) const {
    const DriverCall call(in_driver);
    GpuSettings wanted = settings.gpu;
    wanted.accepts_software = accepts_software;
    return open_gpu(wanted);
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

  enum class Tried : std::uint8_t { Drawn, NotDrawn, TargetLost };

  Tried try_gpu(const GpuTarget& target, int age) {
    take_gpu_if_ready();
    const DriverCall call = enter();
    painter();
    if (!gpu) return Tried::NotDrawn;
    const Result<> drawn = gpu->draw(list, target, age);
    if (drawn) return Tried::Drawn;
    const bool lost = gpu->may_still_write();
    give_up_gpu(drawn.error());
    return lost ? Tried::TargetLost : Tried::NotDrawn;
  }

  Failure lose_target() const {
    if (in_driver != nullptr) *in_driver = true;
    return fail("the GPU failed, and took the screen's buffer with it");
  }

  RendererSettings settings;
  std::atomic<bool>* in_driver = nullptr;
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
  Renderer renderer(std::make_unique<State>(settings));
  SL_TRY(renderer.start_gpu(settings.kind));
  return renderer;
}

Result<> Renderer::start_gpu(RendererKind kind, std::atomic<bool>* in_driver) {
  State& state = *state_;
  SL_CHECK(!state.gpu && !state.starting.valid());
  state.in_driver = in_driver;
  const RendererSettings& settings = state.settings;
  if (kind == RendererKind::Gles) {
    auto gpu = state.open(settings.gpu.accepts_software);
    if (!gpu) return fail("cannot draw with OpenGL ES: {}", gpu.error().message);
    state.gpu = std::move(*gpu);
    state.restage();
  } else if (kind == RendererKind::Auto &&
             (settings.auto_accepts_software || !settings.gpu.device.empty() ||
              !find_render_nodes().empty())) {
    state.starting = std::async(std::launch::async, [&state] {
      state.started = state.open(state.settings.auto_accepts_software);
    });
  }
  return {};
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::apply(displaylist::Patch& patch) {
  state_->list.apply(patch);
}

void Renderer::resize(int width, int height) {
  const DriverCall call = state_->enter();
  state_->painter();
  state_->list.resize(width, height);
  if (state_->gpu) state_->gpu->forget_targets();
}

bool Renderer::prepare() {
  const DriverCall call = state_->enter();
  return state_->list.prepare(state_->painter());
}

Result<> Renderer::draw(const PixelView& target, int age, int fd) {
  State& state = *state_;
  SL_CHECK((PixelRect{0, 0, target.width, target.height} == state.list.bounds()));
  const State::Tried tried = state.try_gpu({target, fd}, age);
  if (tried == State::Tried::TargetLost) return state.lose_target();
  if (tried == State::Tried::NotDrawn)
    state.cpu.draw(state.list.next_frame(state.cpu, age), target);
  return {};
}

std::optional<TiledBuffer> Renderer::make_tiled_buffer(std::span<const std::uint64_t> modifiers) {
  if (modifiers.empty()) return {};
  const DriverCall call = state_->enter();
  state_->painter();
  const PixelRect& all = state_->list.bounds();
  return state_->gpu ? state_->gpu->make_tiled_buffer(all.right, all.bottom, modifiers)
                     : std::nullopt;
}

Result<> Renderer::draw(const TiledBuffer& target, int age) {
  const PixelRect& all = state_->list.bounds();
  const GpuTarget tiled{{nullptr, all.right, all.bottom}, target.fd.get(), &target.tiling};
  return state_->try_gpu(tiled, age) == State::Tried::Drawn ? Result<>() : state_->lose_target();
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
