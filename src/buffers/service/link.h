#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>

#include "buffers/wire/messages.h"

namespace steadylight::buffers::service {

class Links;
struct Node;

/// The kernel's number for a socket. It survives passing, and is never used again.
using Cookie = std::uint64_t;

/// The service's end of one socket. Destroying it disconnects the client.
class Link {
 public:
  Link(Links& links, OwnedFd socket, Cookie own, Cookie clients, ucred peer);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  int fd() const { return socket_->get(); }
  const std::shared_ptr<const OwnedFd>& socket() const { return socket_; }
  Cookie cookie() const { return own_; }
  /// Who connected, or made the pair.
  const ucred& peer() const { return peer_; }

  /// Never blocks. A client that cannot take the reply is cut off.
  void send(const wire::Reply& reply, std::span<const int> fds = {});
  /// Tells the client, if it has room, and hangs up. Reading then comes to the end of the stream,
  /// so the node fails there and not in the middle of its caller's work.
  void cut_off(const Fault& fault);
  const std::optional<Fault>& cut_off_by() const { return cut_off_by_; }

  Node* node = nullptr;            ///< Null on a connection that is no node.
  std::shared_ptr<void> withheld;  ///< Dropping it drops the buffers that wait to be sent.

 private:
  Links& links_;
  std::shared_ptr<const OwnedFd> socket_;
  Cookie own_;
  Cookie clients_;
  ucred peer_;
  std::optional<Fault> cut_off_by_;
};

/// All links, in one epoll set whose events carry their cookies. It must outlive them.
class Links {
 public:
  explicit Links(OwnedFd epoll) : epoll_(std::move(epoll)) {}

  int epoll() const { return epoll_.get(); }
  Outcome<> watch(int fd, std::uint64_t key, std::uint32_t events);

  /// Refuses what is no packet socket, and an end that is known already. A connection that came
  /// through the listener has no `clients_end`.
  Outcome<std::unique_ptr<Link>> open(OwnedFd socket, const OwnedFd& clients_end = {});
  Link* find(Cookie own) const;
  /// The token whose client holds `clients_end`, or null.
  Node* find_token(const OwnedFd& clients_end) const;

 private:
  friend class Link;

  OwnedFd epoll_;
  std::unordered_map<Cookie, Link*> by_either_end_;
};

}  // namespace steadylight::buffers::service
