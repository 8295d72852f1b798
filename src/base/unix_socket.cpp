#include "base/unix_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/check.h"
#include "base/environment.h"
#include "base/timespec.h"

namespace steadylight {
namespace {

constexpr int kPacketSocket = SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK;
constexpr int kStreamSocket = SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK;

struct alignas(cmsghdr) FdControl {
  std::array<char, CMSG_SPACE(kMaxFdsPerPacket * sizeof(int))> bytes;
};

Result<sockaddr_un> socket_address(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.empty() || path.size() >= sizeof address.sun_path)
    return fail("{}: a socket's path has 1 to {} bytes", path, sizeof address.sun_path - 1);
  std::ranges::copy(path, address.sun_path);
  return address;
}

bool attach_to_peer(const OwnedFd& socket, const sockaddr_un& address) {
  return ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

bool is_abandoned_socket(const sockaddr_un& address) {
  struct stat file{};
  if (::lstat(address.sun_path, &file) != 0 || !S_ISSOCK(file.st_mode)) return false;
  const OwnedFd probe(::socket(AF_UNIX, kPacketSocket, 0));
  return !attach_to_peer(probe, address) && errno == ECONNREFUSED;
}

Result<OwnedFd> listen_at(const std::string& path, int type) {
  SL_TRY_ASSIGN(const sockaddr_un address, socket_address(path));
  if (is_abandoned_socket(address)) ::unlink(path.c_str());
  OwnedFd listener(::socket(AF_UNIX, type, 0));
  if (!listener ||
      ::bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(listener.get(), SOMAXCONN) != 0)
    return fail_errno(fmt::format("cannot listen on {}", path));
  return listener;
}

Result<OwnedFd> connect_to(const std::string& path, int type) {
  SL_TRY_ASSIGN(const sockaddr_un address, socket_address(path));
  OwnedFd socket(::socket(AF_UNIX, type, 0));
  if (!socket || !attach_to_peer(socket, address))
    return fail_errno(fmt::format("cannot connect to {}", path));
  return socket;
}

std::vector<OwnedFd> take_fds(msghdr& message) {
  std::vector<OwnedFd> fds;
  for (cmsghdr* part = CMSG_FIRSTHDR(&message); part; part = CMSG_NXTHDR(&message, part)) {
    if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS) continue;
    for (std::size_t at = 0; CMSG_LEN(at) < part->cmsg_len; at += sizeof(int)) {
      int fd = -1;
      std::memcpy(&fd, CMSG_DATA(part) + at, sizeof fd);
      fds.emplace_back(fd);
    }
  }
  return fds;
}

}  // namespace

std::string runtime_socket_path(std::string_view name) {
  const std::string folder = environment_variable("XDG_RUNTIME_DIR");
  if (!folder.empty()) return fmt::format("{}/{}.sock", folder, name);
  return fmt::format("/tmp/{}-{}.sock", name, ::geteuid());
}

Result<std::pair<OwnedFd, OwnedFd>> make_packet_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, kPacketSocket, 0, ends.data()) != 0) return fail_errno("socketpair");
  return std::pair(OwnedFd(ends[0]), OwnedFd(ends[1]));
}

Result<OwnedFd> listen_for_packets(const std::string& path) {
  return listen_at(path, kPacketSocket);
}

Result<OwnedFd> listen_for_streams(const std::string& path) {
  return listen_at(path, kStreamSocket);
}

Result<OwnedFd> accept_connection(int listener) {
  OwnedFd peer(::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (!peer && errno != EAGAIN && errno != ECONNABORTED) return fail_errno("accept");
  return peer;
}

Result<OwnedFd> connect_for_packets(const std::string& path) {
  return connect_to(path, kPacketSocket);
}

Result<OwnedFd> connect_for_stream(const std::string& path) {
  return connect_to(path, kStreamSocket);
}

Result<Transfer> send_packet(int socket, std::span<const std::byte> bytes,
                             std::span<const int> fds) {
  SL_CHECK(!bytes.empty() && fds.size() <= kMaxFdsPerPacket);
  iovec data{const_cast<std::byte*>(bytes.data()), bytes.size()};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1};
  FdControl control{};
  if (!fds.empty()) {
    message.msg_control = &control;
    message.msg_controllen = CMSG_SPACE(fds.size_bytes());
    cmsghdr* part = CMSG_FIRSTHDR(&message);
    part->cmsg_len = CMSG_LEN(fds.size_bytes());
    part->cmsg_level = SOL_SOCKET;
    part->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(part), fds.data(), fds.size_bytes());
  }
  if (::sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0) return Transfer::Done;
  if (errno == EAGAIN) return Transfer::WouldBlock;
  if (errno == EPIPE || errno == ECONNRESET) return Transfer::Closed;
  return fail_errno("sendmsg");
}

Result<Received> receive_packet(int socket, std::span<std::byte> into) {
  iovec data{into.data(), into.size()};
  FdControl control{};
  msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  constexpr int kFlags = MSG_DONTWAIT | MSG_CMSG_CLOEXEC;
  ssize_t size = ::recvmsg(socket, &message, kFlags);
  // A peer that closed with unread data gives ECONNRESET once, before the packets that it sent.
  if (size < 0 && errno == ECONNRESET) size = ::recvmsg(socket, &message, kFlags);
  if (size < 0 && errno == EAGAIN) return Received{};
  if (size < 0) return fail_errno("recvmsg");
  Received received{size == 0 ? Transfer::Closed : Transfer::Done, static_cast<std::size_t>(size),
                    take_fds(message)};
  if (message.msg_flags & MSG_TRUNC) return fail("a packet has over {} bytes", into.size());
  if (message.msg_flags & MSG_CTRUNC) return fail("too many open files for a packet's descriptors");
  return received;
}

Result<bool> wait_for(int fd, short events, Instant deadline) {
  pollfd watched{fd, events, 0};
  while (true) {
    const Instant now = monotonic_now();
    const timespec timeout = to_timespec(std::max(deadline, now) - now);
    const int ready = ::ppoll(&watched, 1, &timeout, nullptr);
    if (ready >= 0) return ready > 0;
    if (errno != EINTR) return fail_errno("poll");
  }
}

}  // namespace steadylight
