#include "signals/can/bus.h"

#include <linux/can.h>
#include <linux/can/raw.h>
#include <net/if.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/log.h"
#include "base/timespec.h"

namespace steadylight::signals {
namespace {

constexpr Duration kReconnectInterval = std::chrono::milliseconds(200);
constexpr int kMaxFramesAtOnce = 1024;

struct alignas(cmsghdr) StampControl {
  std::array<char, CMSG_SPACE(sizeof(timespec))> bytes;
};

/// How long the frame has waited in the socket, by the wall clock.
Duration time_queued(msghdr& message) {
  const cmsghdr* part = CMSG_FIRSTHDR(&message);
  if (part == nullptr || part->cmsg_type != SCM_TIMESTAMPNS) return {};
  timespec stamp{};
  std::memcpy(&stamp, CMSG_DATA(part), sizeof stamp);
  return std::chrono::system_clock::now().time_since_epoch() - to_duration(stamp);
}

template <typename T>
bool set_option(const OwnedFd& socket, int level, int name, std::span<T> value) {
  return setsockopt(socket.get(), level, name, value.data(), value.size_bytes()) == 0;
}

}  // namespace

Bus::Bus(const SourceWiring& source, Feed& feed)
    : interface_(source.config.can), decoder_(source.routes, feed) {}

Result<OwnedFd> Bus::connect() const {
  const sockaddr_can address{.can_family = AF_CAN,
                             .can_ifindex = static_cast<int>(if_nametoindex(interface_.c_str()))};
  if (address.can_ifindex == 0) return fail("there is no such interface");
  OwnedFd socket(::socket(PF_CAN, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, CAN_RAW));
  if (!socket) return fail_errno("cannot open a CAN socket");

  std::vector<can_filter> filters;
  for (const IdFilter& filter : decoder_.filters())
    filters.push_back({filter.id, filter.mask | CAN_RTR_FLAG});
  if (filters.size() > CAN_RAW_FILTER_MAX) filters = {{0, CAN_RTR_FLAG}};
  const std::array on = {1};
  if (!set_option(socket, SOL_CAN_RAW, CAN_RAW_FILTER, std::span<can_filter>(filters)) ||
      !set_option(socket, SOL_CAN_RAW, CAN_RAW_FD_FRAMES, std::span<const int>(on)) ||
      !set_option(socket, SOL_SOCKET, SO_TIMESTAMPNS, std::span<const int>(on)) ||
      bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return fail_errno("cannot listen to it as a CAN bus");
  return socket;
}

void Bus::report(const std::string& trouble) {
  if (std::exchange(trouble_, trouble) == trouble) return;
  if (trouble.empty()) {
    log_info("{}: frames are arriving", interface_);
  } else {
    log_warning("{}: {}; its signals have no data until it works", interface_, trouble);
  }
}

std::optional<Instant> Bus::next_attempt() const {
  return socket_ ? std::nullopt : std::optional(next_attempt_);
}

void Bus::reconnect(Instant now) {
  if (socket_ || now < next_attempt_) return;
  next_attempt_ = now + kReconnectInterval;
  drained_ = now;
  if (Result<OwnedFd> socket = connect()) {
    socket_ = std::move(*socket);
  } else {
    report(socket.error().message);
  }
}

void Bus::receive(Instant now) {
  for (int count = 0; count < kMaxFramesAtOnce; ++count) {
    canfd_frame received{};
    iovec data{&received, sizeof received};
    StampControl control{};
    msghdr message{.msg_iov = &data,
                   .msg_iovlen = 1,
                   .msg_control = &control,
                   .msg_controllen = sizeof control};
    if (recvmsg(socket_.get(), &message, 0) < 0) {
      const int error = errno;
      drained_ = now;
      if (error == EAGAIN || error == EINTR) return;
      report(std::strerror(error));
      // The socket outlasts a link that goes down, but not an interface that goes away.
      if (error != ENETDOWN) socket_.reset();
      return;
    }
    if (!trouble_.empty()) report("");
    Frame frame{received.can_id, std::min<std::uint32_t>(received.len, kMaxFrameBytes)};
    std::memcpy(frame.data.data(), received.data, sizeof received.data);
    // Frames that queued while we were stopped must not pass for new. The bounds come from the
    // monotonic clock, and keep a step of the wall clock from counting.
    decoder_.decode(frame, std::clamp(now - time_queued(message), std::min(drained_, now), now));
  }
}

}  // namespace steadylight::signals
