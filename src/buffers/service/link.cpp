#include "buffers/service/link.h"

#include <sys/epoll.h>

#include "base/unix_socket.h"
#include "buffers/service/node.h"

namespace steadylight::buffers::service {
namespace {

/// Zero if `fd` is no socket.
template <typename T>
T socket_option(const OwnedFd& fd, int option) {
  T value{};
  socklen_t size = sizeof value;
  ::getsockopt(fd.get(), SOL_SOCKET, option, &value, &size);
  return value;
}

}  // namespace

Link::Link(Links& links, OwnedFd socket, Cookie own, Cookie clients, ucred peer)
    : links_(links),
      socket_(std::make_shared<OwnedFd>(std::move(socket))),
      own_(own),
      clients_(clients),
      peer_(peer) {
  links_.by_either_end_[own_] = this;
  links_.by_either_end_[clients_] = this;
}

Link::~Link() {
  // Closing is not enough, since the client may have kept a copy of this end.
  ::epoll_ctl(links_.epoll(), EPOLL_CTL_DEL, fd(), nullptr);
  ::shutdown(fd(), SHUT_RDWR);
  links_.by_either_end_.erase(own_);
  links_.by_either_end_.erase(clients_);
}

void Link::send(const wire::Reply& reply, std::span<const int> fds) {
  const Result<Transfer> sent = send_packet(fd(), wire::encode(reply), fds);
  if (!sent) return cut_off({sent.error(), Code::NoMemory});
  if (*sent == Transfer::WouldBlock) cut_off({{"it does not read its replies"}, Code::BadState});
}

void Link::cut_off(const Fault& fault) {
  if (cut_off_by_) return;
  cut_off_by_ = fault;
  std::ignore = send_packet(fd(), wire::encode(wire::Reply{.body = wire::Failed{fault}}));
  ::shutdown(fd(), SHUT_RDWR);
}

Outcome<> Links::watch(int fd, std::uint64_t key, std::uint32_t events) {
  epoll_event event{events, {.u64 = key}};
  if (::epoll_ctl(epoll(), EPOLL_CTL_ADD, fd, &event) != 0) return refuse_errno("epoll_ctl");
  return {};
}

Outcome<std::unique_ptr<Link>> Links::open(OwnedFd socket, const OwnedFd& clients_end) {
  const auto own = socket_option<Cookie>(socket, SO_COOKIE);
  const auto clients = clients_end ? socket_option<Cookie>(clients_end, SO_COOKIE) : own;
  if (socket_option<int>(socket, SO_DOMAIN) != AF_UNIX ||
      socket_option<int>(socket, SO_TYPE) != SOCK_SEQPACKET || clients == 0 ||
      (clients_end && clients == own))
    return refuse(Code::InvalidArgs, "a node needs both ends of a SOCK_SEQPACKET pair");
  if (by_either_end_.contains(own) || by_either_end_.contains(clients))
    return refuse(Code::InvalidArgs, "that socket is a node already");
  SL_TRY(watch(socket.get(), own, EPOLLIN));
  const auto peer = socket_option<ucred>(socket, SO_PEERCRED);
  return std::make_unique<Link>(*this, std::move(socket), own, clients, peer);
}

Link* Links::find(Cookie own) const {
  const auto found = by_either_end_.find(own);
  return found == by_either_end_.end() ? nullptr : found->second;
}

Node* Links::find_token(const OwnedFd& clients_end) const {
  const auto cookie = socket_option<Cookie>(clients_end, SO_COOKIE);
  const Link* link = find(cookie);
  const bool is_token =
      link && link->cookie() != cookie && link->node && link->node->kind == NodeKind::Token;
  return is_token ? link->node : nullptr;
}

}  // namespace steadylight::buffers::service
