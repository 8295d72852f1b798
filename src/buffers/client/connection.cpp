#include "buffers/client/connection.h"

#include <poll.h>

#include <algorithm>

#include "base/unix_socket.h"
#include "buffers/limits.h"
#include "buffers/outcome.h"

namespace steadylight::buffers {
namespace {

/// A token may come from another process with a late reply still in it, so a counter would not do.
std::uint64_t next_serial(std::uint64_t last) {
  return std::max<std::uint64_t>(last + 1, monotonic_now().time_since_epoch().count());
}

Refusal too_late() {
  return refuse(Code::TimedOut,
                "the deadline passed; `steadylight buffers list` shows who is awaited");
}

}  // namespace

OwnedFd Connection::release() {
  failure_ = Fault{{"the node is closed"}, Code::BadState};
  allocation_.reset();
  return std::move(socket_);
}

Outcome<> Connection::send(wire::RequestBody body, std::span<const int> fds,
                           std::optional<Instant> deadline) {
  return transmit({0, std::move(body)}, fds, deadline);
}

Outcome<> Connection::transmit(const wire::Request& request, std::span<const int> fds,
                               std::optional<Instant> deadline) {
  if (failure_) return Refusal(*failure_);
  const std::vector<std::byte> packet = wire::encode(request);
  if (packet.size() > wire::kMaxRequestBytes)
    return refuse(Code::InvalidArgs, "a request has {} bytes, and the limit is {}", packet.size(),
                  wire::kMaxRequestBytes);
  while (true) {
    SL_TRY_ASSIGN(const Transfer sent,
                  with_code(Code::InvalidArgs, send_packet(fd(), packet, fds)));
    if (sent == Transfer::Done) return {};
    if (sent == Transfer::Closed) {
      SL_TRY(read_news());
      return refuse(Code::PeerClosed, "the buffer service takes no more calls on this node");
    }
    if (!deadline)
      return refuse(Code::Unavailable, "the buffer service is behind; sync, then retry");
    SL_TRY(await(POLLOUT, *deadline));
  }
}

Outcome<std::vector<OwnedFd>> Connection::send_for_nodes(wire::RequestBody body, std::size_t count,
                                                         std::optional<Instant> deadline,
                                                         int token) {
  // One more than the limit still goes out, for the service to fail the node as the rules say.
  if (auto* add = std::get_if<wire::AddTokens>(&body); add && count > kMaxTokensPerCall)
    add->masks.resize(count = kMaxTokensPerCall + 1);
  std::vector<OwnedFd> ours;
  std::vector<OwnedFd> theirs;
  std::vector<int> fds;
  while (ours.size() < count) {
    SL_TRY_ASSIGN(auto ends, with_code(Code::NoMemory, make_packet_pair()));
    fds.push_back(theirs.emplace_back(std::move(ends.first)).get());
    fds.push_back(ours.emplace_back(std::move(ends.second)).get());
  }
  if (token >= 0) fds.push_back(token);
  SL_TRY(send(std::move(body), fds, deadline));
  return ours;
}

Outcome<> Connection::post_question(wire::RequestBody body) {
  reply_.reset();
  awaited_serial_ = next_serial(awaited_serial_);
  return transmit({awaited_serial_, std::move(body)}, {}, {});
}

template <typename Body>
Outcome<Body> Connection::call(wire::RequestBody body, Instant deadline, std::span<const int> fds) {
  reply_.reset();
  awaited_serial_ = next_serial(awaited_serial_);
  SL_TRY(transmit({awaited_serial_, std::move(body)}, fds, deadline));
  while (!reply_) {
    SL_TRY(read_next(deadline));
    if (!reply_ && monotonic_now() >= deadline) return too_late();  // A false token may babble.
  }
  if (auto* expected = std::get_if<Body>(&*reply_)) return std::move(*expected);
  if (auto* refused = std::get_if<wire::Refused>(&*reply_)) return Refusal(refused->fault);
  return refuse(Code::Internal, "the buffer service gave the wrong kind of reply");
}

Outcome<bool> Connection::ask(wire::RequestBody body, Instant deadline, std::span<const int> fds) {
  SL_TRY_ASSIGN(const wire::Answer answer, call<wire::Answer>(std::move(body), deadline, fds));
  return answer.yes;
}

Outcome<std::string> Connection::ask_for_text(wire::RequestBody body, Instant deadline) {
  SL_TRY_ASSIGN(wire::Text reply, call<wire::Text>(std::move(body), deadline, {}));
  return std::move(reply.text);
}

Outcome<> Connection::read_news() {
  while (true) {
    SL_TRY_ASSIGN(const bool more, read_one());
    if (!more) return {};
  }
}

Outcome<bool> Connection::ask_for_withheld() {
  if (!withheld_) return false;
  SL_TRY(send(wire::AskForBuffers{}));
  withheld_ = false;
  return true;
}

Outcome<Allocation> Connection::take_allocation(Instant deadline) {
  while (failure_ || !allocated_) {
    SL_TRY_ASSIGN(const bool came, read_one());
    if (came) continue;
    SL_TRY(ask_for_withheld());
    SL_TRY(await(POLLIN, deadline));
  }
  if (!allocation_) return refuse(Code::BadState, "the allocation was taken already");
  return *std::exchange(allocation_, std::nullopt);
}

Outcome<> Connection::read_next(Instant deadline) {
  if (!failure_) SL_TRY(await(POLLIN, deadline));
  SL_TRY(read_one());
  return {};
}

Outcome<bool> Connection::read_one() {
  if (failure_) return Refusal(*failure_);
  const Outcome<bool> read = [&]() -> Outcome<bool> {
    const auto bytes = std::make_unique_for_overwrite<std::byte[]>(wire::kMaxReplyBytes);
    SL_TRY_ASSIGN(
        Received packet,
        with_code(Code::Internal, receive_packet(fd(), {bytes.get(), wire::kMaxReplyBytes})));
    if (packet.state == Transfer::WouldBlock) return false;
    if (packet.state == Transfer::Closed)
      return refuse(Code::PeerClosed, "the buffer service has gone, or has dropped this node");
    SL_TRY_ASSIGN(wire::Reply reply, wire::decode_reply({bytes.get(), packet.size}));
    SL_TRY(accept(std::move(reply), std::move(packet.fds)));
    return true;
  }();
  if (!read) {
    failure_ = read.error();
    allocation_.reset();
  }
  return read;
}

Outcome<> Connection::accept(wire::Reply reply, std::vector<OwnedFd> fds) {
  if (auto* failed = std::get_if<wire::Failed>(&reply.body))
    return Refusal(std::move(failed->fault));
  if (std::holds_alternative<wire::Withheld>(reply.body)) {
    withheld_ = true;
    return {};
  }
  auto* result = std::get_if<wire::Allocated>(&reply.body);
  if (!result) {
    if (reply.serial == awaited_serial_) reply_ = std::move(reply.body);
    return {};
  }
  if (fds.size() != (result->access == Access::None ? 0 : result->settings.count))
    return refuse(Code::Internal, "the buffer service sent the wrong number of buffers");
  withheld_ = false;
  allocated_ = true;
  allocation_ = Allocation{std::move(result->settings)};
  for (OwnedFd& fd : fds)
    allocation_->buffers.push_back(
        {std::move(fd), allocation_->settings.size, result->kind, result->access});
  return {};
}

Outcome<> Connection::await(short events, Instant deadline) const {
  SL_TRY_ASSIGN(const bool ready, with_code(Code::Internal, wait_for(fd(), events, deadline)));
  if (!ready) return too_late();
  return {};
}

}  // namespace steadylight::buffers
