#include "steadylight/present/swap_chain.h"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>

#include "base/unix_socket.h"
#include "present/chain/present_queue.h"

namespace steadylight::present {
namespace {

constexpr std::chrono::seconds kWaitLimit(10);
constexpr int kMaxInterval = 240;

}  // namespace

class SwapChain::Core {
 public:
  Core(Screen& target, const SwapChainSettings& settings)
      : screen(target),
        copies(settings.model == SwapModel::Copy),
        queue_length(settings.back_buffers + 1),
        pool(target, settings),
        queue(target, queue_length),
        attached(target.attach(queue)) {}
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core() {
    if (attached) screen.detach();
  }

  bool copies_to_window() const { return copies && screen.loop().kind() == OutputKind::Window; }

  Result<> check(const Present& request) const {
    if (request.interval < 0 || request.interval > kMaxInterval) {
      return fail("a present's interval must be from 0 to {}, not {}", kMaxInterval,
                  request.interval);
    }
    if (copies && (request.force_immediate || request.interval == 0)) {
      return fail("force-immediate needs the flip model");
    }
    if (!request.buffer && copies_to_window()) {
      return fail("do-not-flip needs the flip model or the whole screen");
    }
    if (request.buffer && !pool.is_held(*request.buffer)) {
      return fail("buffer {} was not acquired", *request.buffer);
    }
    return {};
  }

  /// The fence that the display must still wait for.
  Result<OwnedFd> take_fence(int fence) const {
    if (fence < 0) return OwnedFd();
    if (!copies) {
      OwnedFd own(fcntl(fence, F_DUPFD_CLOEXEC, 0));
      if (!own) return fail_errno("cannot keep a present's fence");
      return own;
    }
    SL_TRY_ASSIGN(const bool drawn, wait_for(fence, POLLIN, monotonic_now() + kWaitLimit));
    if (!drawn) return fail("a frame's fence did not signal in {} s", kWaitLimit.count());
    return OwnedFd();
  }

  Screen& screen;
  bool copies;
  int queue_length;
  BufferPool pool;
  PresentQueue queue;
  bool attached;
  std::optional<std::int64_t> sequence_read;
};

SwapChain::SwapChain(std::unique_ptr<Core> core) : core_(std::move(core)) {}
SwapChain::SwapChain(SwapChain&& other) noexcept = default;
SwapChain& SwapChain::operator=(SwapChain&& other) noexcept = default;
SwapChain::~SwapChain() = default;

Result<SwapChain> SwapChain::create(Display& display, const SwapChainSettings& settings) {
  if (settings.back_buffers < 2 || settings.back_buffers > 4) {
    return fail("a swap chain has 2 to 4 back buffers, not {}", settings.back_buffers);
  }
  if (settings.rotation != Rotation::None && settings.model != SwapModel::Copy) {
    return fail("rotation needs the copy model");
  }
  auto core = std::make_unique<Core>(dynamic_cast<Screen&>(display), settings);
  if (!core->attached) return fail("{} has a swap chain already", display.name());
  SL_TRY(core->pool.follow_mode());
  return SwapChain(std::move(core));
}

Result<BackBuffer> SwapChain::acquire(Layouts layouts) {
  return core_->pool.acquire(layouts);
}

void SwapChain::release(int index) {
  core_->pool.release(index);
}

void SwapChain::discard(int index) {
  core_->pool.discard(index);
}

std::span<const std::uint64_t> SwapChain::modifiers() const {
  return core_->copies ? std::span<const std::uint64_t>() : core_->screen.modifiers();
}

Result<> SwapChain::substitute(int index, OwnedFd dma_buf, const Tiling& tiling) {
  if (!core_->pool.is_held(index)) return fail("buffer {} was not acquired", index);
  if (std::ranges::count(modifiers(), tiling.modifier) == 0 || tiling.planes > Tiling::kMaxPlanes)
    return fail("{} cannot show the modifier {:#x}", core_->screen.name(), tiling.modifier);
  return core_->pool.substitute(index, std::move(dma_buf), tiling);
}

std::optional<BackBuffer> SwapChain::shown() const {
  return core_->pool.shown();
}

void SwapChain::forget_contents() {
  core_->pool.forget_contents();
}

Result<std::optional<PresentId>> SwapChain::present(const Present& request) {
  SL_TRY(core_->check(request));
  const bool replace = request.force_immediate || request.interval == 0;
  if (waiting() == queue_length() && !replace) {
    SL_TRY(core_->screen.loop().dispatch());
    if (waiting() == queue_length() && request.do_not_wait) return std::nullopt;
    SL_TRY(wait_until_waiting(queue_length() - 1));
  }
  PresentQueue::Entry entry{.interval = request.interval, .not_before = request.not_before};
  if (request.buffer) {
    SL_TRY_ASSIGN(entry.fence, core_->take_fence(request.fence));
    SL_TRY_ASSIGN(entry.picture, core_->pool.finish(*request.buffer, request.damage));
    entry.void_frame = !entry.picture.framebuffer;
  }
  return core_->queue.push(std::move(entry), replace);
}

Result<> SwapChain::wait_until_waiting(int presents) {
  EventLoop& loop = core_->screen.loop();
  while (waiting() > std::max(presents, 0)) {
    const int before = waiting();
    const Instant deadline = loop.now() + kWaitLimit;
    while (waiting() == before) {
      if (loop.now() >= deadline) {
        return fail("{} has shown no frame for {} s", core_->screen.name(), kWaitLimit.count());
      }
      SL_TRY(loop.wait(deadline));
    }
  }
  return {};
}

int SwapChain::waiting() const {
  return core_->queue.size();
}

int SwapChain::queue_length() const {
  return core_->queue_length;
}

PresentId SwapChain::last_present_count() const {
  return core_->queue.last_id();
}

Statistics SwapChain::statistics() {
  using enum Statistics::Quality;
  Screen& screen = core_->screen;
  const std::int64_t latest = screen.next_refresh() - 1;
  const RefreshClock clock = screen.clock();
  Statistics statistics{.sync = {latest, clock.time_of(latest), clock.rate}};
  if (core_->copies_to_window()) return statistics;
  if (std::exchange(core_->sequence_read, screen.sequence()) != screen.sequence()) {
    statistics.quality = Disjoint;
    return statistics;
  }
  statistics.quality = screen.estimated() ? Estimated : Measured;
  if (const std::optional<PresentReport> shown = core_->queue.last_shown()) {
    statistics.present_count = shown->id;
    statistics.present_refresh = shown->refresh;
  }
  return statistics;
}

std::optional<PresentReport> SwapChain::next_report() {
  return core_->queue.next_report();
}

std::int64_t SwapChain::bytes_copied() const {
  return core_->pool.bytes_copied();
}

}  // namespace steadylight::present
