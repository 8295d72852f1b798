#include "steadylight/app/surface_producer.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "app/surfaces/protocol.h"
#include "base/check.h"
#include "base/environment.h"
#include "base/timespec.h"

namespace steadylight::app {
namespace {

constexpr Duration kRejoinInterval = std::chrono::milliseconds(10);
constexpr Duration kRejoinPatience = std::chrono::seconds(5);

using ProducerLoss = SurfaceProducer::Loss;

template <typename T, typename Cause>
SurfaceProducer::Outcome<T> or_loss(tl::expected<T, Cause> result) {
  return std::move(result).map_error([](const Error& error) { return ProducerLoss{error}; });
}

}  // namespace

std::string default_surface_socket() {
  const std::string path = environment_variable("STEADYLIGHT_SURFACES");
  return !path.empty() ? path : runtime_socket_path("steadylight-surfaces");
}

struct SurfaceProducer::State {
  /// The newest frame, until its buffer comes back.
  struct Submitted {
    ProducerCall call;
    OwnedFd fence;
  };

  Result<> watch(const OwnedFd& fd) const {
    epoll_event interest{.events = EPOLLIN};
    if (epoll_ctl(ready.get(), EPOLL_CTL_ADD, fd.get(), &interest) != 0) return fail_errno("epoll");
    return {};
  }

  /// Registers, and repeats what a renderer before this one was told.
  Result<> join() {
    SL_TRY_ASSIGN(OwnedFd peer, connect_for_packets(path));
    SL_TRY(watch(peer));
    socket = std::move(peer);
    std::vector<int> files;
    files.reserve(pool.size());
    for (const SurfaceBuffer& buffer : pool) files.push_back(buffer.memory.fd.get());
    SL_TRY(send_message(socket.get(), registration, files));
    free = ((1U << pool.size()) - 1) & ~acquired & ~(newest ? 1U << newest->call.buffer : 0);
    unseen_submits = submits - (newest ? 1 : 0);
    if (newest) {
      const int fence = newest->fence.get();
      SL_TRY(send_message(socket.get(), newest->call, std::span(&fence, fence >= 0 ? 1 : 0)));
    }
    if (awaited) SL_TRY(send_message(socket.get(), *awaited));
    return {};
  }

  /// The renderer has gone. Another may take its place.
  Outcome<> retry_soon() {
    // A forked child may still hold the socket, and would keep it in the set.
    epoll_ctl(ready.get(), EPOLL_CTL_DEL, socket.get(), nullptr);
    socket.reset();
    if (!lost_at) lost_at = monotonic_now();
    if (pool.empty() || monotonic_now() - *lost_at > kRejoinPatience)
      return tl::unexpected(Loss{{"the app has gone"}});
    const itimerspec once{.it_value = to_timespec(kRejoinInterval)};
    timerfd_settime(retry.get(), 0, &once, nullptr);
    return {};
  }

  Outcome<> take_grant(const HubNews& news, std::span<OwnedFd> files) {
    lost_at.reset();
    registration.stride = news.stride;
    for (OwnedFd& fd : files) {
      buffers::Buffer memory{std::move(fd), news.size, news.memory};
      SL_TRY_ASSIGN(buffers::Mapping mapping, or_loss(buffers::Mapping::map(memory)));
      pool.push_back({static_cast<std::uint32_t>(pool.size()), std::move(memory),
                      std::move(mapping), news.stride, news.chroma_offset});
    }
    return {};
  }

  /// Call it when `ready` is readable.
  Outcome<> take_news() {
    if (!socket) {
      const itimerspec never{};
      timerfd_settime(retry.get(), 0, &never, nullptr);
      return join() ? Outcome<>() : retry_soon();
    }
    HubNews news;
    SL_TRY_ASSIGN(Received received, or_loss(receive_message(socket.get(), news)));
    if (received.state == Transfer::Closed) return retry_soon();
    if (received.state != Transfer::Done) return {};
    news.reason.back() = '\0';
    if (news.kind == HubNews::Kind::Refusal)
      return tl::unexpected(Loss{{news.reason.data()}, true});
    if (news.kind == HubNews::Kind::Grant) SL_TRY(take_grant(news, received.fds));
    if (news.kind == HubNews::Kind::Start) {
      awaited.reset();
      start = news.start;
      if (start->shown_frame != 0) start->shown_frame += unseen_submits;
    }
    free |= news.released & ((1U << pool.size()) - 1);
    if (newest && (news.released >> newest->call.buffer & 1) != 0) newest.reset();
    return {};
  }

  /// Takes news until `done()`. Returns false at the deadline.
  template <typename Done>
  Outcome<bool> wait_until(Instant deadline, const Done& done) {
    while (!done()) {
      SL_TRY_ASSIGN(const bool in_time, or_loss(wait_for(ready.get(), POLLIN, deadline)));
      if (!in_time) return false;
      SL_TRY(take_news());
    }
    return true;
  }

  /// If the app has closed its end, its last message says why. `join` makes up for what is lost.
  Outcome<> send(const ProducerCall& call, std::span<const int> fds = {}) {
    SL_TRY_ASSIGN(const Transfer sent,
                  or_loss(socket ? send_message(socket.get(), call, fds) : Transfer::Closed));
    if (sent == Transfer::Done) return {};
    SL_TRY(wait_until({}, [] { return false; }));
    if (sent == Transfer::Closed) return {};
    return tl::unexpected(Loss{{"the app takes no messages"}});
  }

  std::string path;
  Registration registration;
  /// Readable when `socket` or `retry` is.
  OwnedFd ready{epoll_create1(EPOLL_CLOEXEC)};
  OwnedFd retry{timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
  /// Empty between two renderers.
  OwnedFd socket;
  std::optional<Instant> lost_at;
  std::vector<SurfaceBuffer> pool;
  /// One bit for each buffer.
  std::uint32_t free = 0;
  std::uint32_t acquired = 0;
  std::optional<Submitted> newest;
  std::uint64_t submits = 0;
  /// Those that this renderer does not count.
  std::uint64_t unseen_submits = 0;
  std::optional<ProducerCall> awaited;
  std::optional<RenderStart> start;
};

SurfaceProducer::Outcome<SurfaceProducer> SurfaceProducer::connect(const SurfaceRequest& request,
                                                                   Instant deadline) {
  Registration registration{.width = request.width,
                            .height = request.height,
                            .stride = request.stride,
                            .buffers = request.buffers,
                            .format = request.format,
                            .color_space = request.color_space,
                            .usage = request.usage};
  request.tag.copy(registration.tag.data(), registration.tag.size() - 1);
  auto state = std::make_unique<State>();
  state->path = request.socket;
  state->registration = registration;
  SL_TRY(or_loss(state->watch(state->retry)));
  SL_TRY(or_loss(state->join()));
  SL_TRY_ASSIGN(const bool granted,
                state->wait_until(deadline, [&] { return !state->pool.empty(); }));
  if (!granted) return tl::unexpected(Loss{{request.socket + ": the app does not answer"}});
  return SurfaceProducer(std::move(state));
}

SurfaceProducer::SurfaceProducer(std::unique_ptr<State> state) : state_(std::move(state)) {}
SurfaceProducer::SurfaceProducer(SurfaceProducer&& other) noexcept = default;
SurfaceProducer& SurfaceProducer::operator=(SurfaceProducer&& other) noexcept = default;
SurfaceProducer::~SurfaceProducer() = default;

std::span<const SurfaceBuffer> SurfaceProducer::buffers() const {
  return state_->pool;
}

int SurfaceProducer::fd() const {
  return state_->ready.get();
}

SurfaceProducer::Outcome<std::optional<RenderStart>> SurfaceProducer::wait_for_start(
    Instant deadline, Instant not_before) {
  State& state = *state_;
  if (!state.awaited && !state.start) {
    const ProducerCall call{.kind = ProducerCall::Kind::AwaitStart, .time = not_before};
    state.awaited = call;
    SL_TRY(state.send(call));
  }
  SL_TRY(state.wait_until(deadline, [&] { return state.start.has_value(); }));
  return std::exchange(state.start, std::nullopt);
}

SurfaceProducer::Outcome<const SurfaceBuffer*> SurfaceProducer::acquire(Instant deadline) {
  State& state = *state_;
  SL_TRY_ASSIGN(const bool found, state.wait_until(deadline, [&] { return state.free != 0; }));
  if (!found) return nullptr;
  const int index = std::countr_zero(state.free);
  state.free ^= 1U << index;
  state.acquired |= 1U << index;
  return &state.pool[index];
}

SurfaceProducer::Outcome<> SurfaceProducer::submit(const SurfaceBuffer& buffer, int fence,
                                                   Instant captured) {
  SL_CHECK((state_->acquired >> buffer.index & 1) != 0);
  state_->acquired ^= 1U << buffer.index;
  const ProducerCall call{ProducerCall::Kind::Submit, buffer.index,
                          std::min(captured, monotonic_now())};
  OwnedFd kept(fence >= 0 ? fcntl(fence, F_DUPFD_CLOEXEC, 0) : -1);
  if (fence >= 0 && !kept) return or_loss(Result<>(fail_errno("cannot keep a frame's fence")));
  state_->newest = {call, std::move(kept)};
  ++state_->submits;
  return state_->send(call, std::span(&fence, fence >= 0 ? 1 : 0));
}

}  // namespace steadylight::app
