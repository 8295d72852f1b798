#include "steadylight/app/surface_producer.h"

#include <poll.h>

#include <bit>
#include <cstdlib>
#include <vector>

#include "app/surfaces/protocol.h"
#include "base/check.h"

namespace steadylight::app {
namespace {

using ProducerLoss = SurfaceProducer::Loss;

template <typename T, typename Cause>
SurfaceProducer::Outcome<T> or_loss(tl::expected<T, Cause> result) {
  return std::move(result).map_error([](const Error& error) { return ProducerLoss{error}; });
}

}  // namespace

std::string default_surface_socket() {
  const char* path = std::getenv("STEADYLIGHT_SURFACES");
  return path != nullptr && *path != '\0' ? path : runtime_socket_path("steadylight-surfaces");
}

struct SurfaceProducer::State {
  /// Returns false at the deadline.
  Outcome<bool> take_news(Instant deadline) {
    SL_TRY_ASSIGN(const bool readable, or_loss(wait_for(socket.get(), POLLIN, deadline)));
    if (!readable) return false;
    HubNews news;
    SL_TRY_ASSIGN(Received received, or_loss(receive_message(socket.get(), news)));
    if (received.state == Transfer::Closed) return tl::unexpected(Loss{{"the app has gone"}});
    if (received.state != Transfer::Done) return true;
    news.reason.back() = '\0';
    if (news.kind == HubNews::Kind::Refusal)
      return tl::unexpected(Loss{{news.reason.data()}, true});
    if (news.kind == HubNews::Kind::Start) start = news.start;
    for (OwnedFd& fd : received.fds) {
      buffers::Buffer memory{std::move(fd), news.size, news.memory};
      SL_TRY_ASSIGN(buffers::Mapping mapping, or_loss(buffers::Mapping::map(memory)));
      pool.push_back({static_cast<std::uint32_t>(pool.size()), std::move(memory),
                      std::move(mapping), news.stride, news.chroma_offset});
    }
    free |= news.released & ((1U << pool.size()) - 1);
    return true;
  }

  /// Takes news until `done()`. Returns false at the deadline.
  template <typename Done>
  Outcome<bool> wait_until(Instant deadline, const Done& done) {
    while (!done()) {
      SL_TRY_ASSIGN(const bool in_time, take_news(deadline));
      if (!in_time) return false;
    }
    return true;
  }

  /// If the app has closed its end, its last message says why.
  template <typename Message>
  Outcome<> send(const Message& message, std::span<const int> fds = {}) {
    SL_TRY_ASSIGN(const Transfer sent, or_loss(send_message(socket.get(), message, fds)));
    if (sent == Transfer::Done) return {};
    SL_TRY(wait_until({}, [] { return false; }));
    return tl::unexpected(Loss{{"the app takes no messages"}});
  }

  OwnedFd socket;
  std::vector<SurfaceBuffer> pool;
  /// One bit for each buffer.
  std::uint32_t free = 0;
  std::uint32_t acquired = 0;
  bool awaits_start = false;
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
  SL_TRY_ASSIGN(state->socket, or_loss(connect_for_packets(request.socket)));
  SL_TRY(state->send(registration));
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
  return state_->socket.get();
}

SurfaceProducer::Outcome<std::optional<RenderStart>> SurfaceProducer::wait_for_start(
    Instant deadline, Instant not_before) {
  State& state = *state_;
  if (!std::exchange(state.awaits_start, true))
    SL_TRY(state.send(ProducerCall{.kind = ProducerCall::Kind::AwaitStart, .time = not_before}));
  SL_TRY_ASSIGN(const bool started,
                state.wait_until(deadline, [&] { return state.start.has_value(); }));
  state.awaits_start = !started;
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
  return state_->send(ProducerCall{ProducerCall::Kind::Submit, buffer.index, captured},
                      std::span(&fence, fence >= 0 ? 1 : 0));
}

}  // namespace steadylight::app
