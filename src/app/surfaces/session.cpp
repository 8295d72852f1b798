#include "app/surfaces/session.h"

#include <poll.h>

#include <algorithm>

#include "base/sync_file.h"

namespace steadylight::app {

void send_refusal(int socket, std::string_view reason) {
  HubNews news{.kind = HubNews::Kind::Refusal};
  reason.copy(news.reason.data(), news.reason.size() - 1);
  std::ignore = send_message(socket, news);
}

int SurfaceSession::fence() const {
  if (unfinished_.empty()) return -1;
  const Submitted& oldest = unfinished_.front();
  return oldest.fence ? oldest.fence.get() : pool_.fd(oldest.buffer);
}

Result<bool> SurfaceSession::take_call(Instant earliest, Instant now) {
  ProducerCall call;
  SL_TRY_ASSIGN(Received received, receive_message(socket(), call));
  if (received.state != Transfer::Done) return received.state == Transfer::WouldBlock;
  if (call.kind == ProducerCall::Kind::AwaitStart) {
    if (awaited_) return fail("it asked for a start twice");
    constexpr Duration kLongestWait = std::chrono::hours(24);
    awaited_ = std::max(std::min(call.time, now + kLongestWait), next_target_);
    return true;
  }
  if (call.kind != ProducerCall::Kind::Submit || call.buffer >= pool_.size() ||
      (handed_over_ >> call.buffer & 1) != 0)
    return fail("it submitted a buffer that it does not hold");
  handed_over_ |= 1U << call.buffer;
  unfinished_.push_back({call.buffer, received.fds.empty() ? OwnedFd() : std::move(received.fds[0]),
                         ++submits_, std::clamp(call.time, earliest, now)});
  return true;
}

Result<std::optional<FinishedFrame>> SurfaceSession::take_finished() {
  while (!unfinished_.empty()) {
    SL_TRY_ASSIGN(const bool signalled, wait_for(fence(), POLLIN, {}));
    if (!signalled) break;
    Submitted& oldest = unfinished_.front();
    if (oldest.fence) {
      if (signalled_an_error(oldest.fence.get())) return fail("its fence signalled an error");
      oldest.fence.reset();
      continue;
    }
    SL_TRY_ASSIGN(finished_[oldest.buffer], pool_.open_frame(oldest.buffer));
    FinishedFrame frame{finished_[oldest.buffer], oldest.number, oldest.captured};
    unfinished_.pop_front();
    return frame;
  }
  return std::nullopt;
}

Result<> SurfaceSession::release_all_but(const displaylist::VideoFrame* one,
                                         const displaylist::VideoFrame* other) {
  HubNews news{.kind = HubNews::Kind::Release};
  for (std::size_t index = 0; index < pool_.size(); ++index) {
    const displaylist::VideoFrame* frame = finished_[index].get();
    if (frame == nullptr || frame == one || frame == other) continue;
    finished_[index].reset();
    SL_TRY(pool_.close_frame(index));
    news.released |= 1U << index;
  }
  handed_over_ &= ~news.released;
  return news.released != 0 ? send(news) : Result<>();
}

Result<> SurfaceSession::send_start(const RenderStart& start) {
  awaited_.reset();
  next_target_ = start.target.time + start.target.period() / 2;
  return send({.kind = HubNews::Kind::Start, .start = start});
}

Result<> SurfaceSession::send(const HubNews& news) const {
  SL_TRY_ASSIGN(const Transfer sent, send_message(socket(), news));
  if (sent == Transfer::WouldBlock) return fail("it does not read its messages");
  return {};
}

}  // namespace steadylight::app
