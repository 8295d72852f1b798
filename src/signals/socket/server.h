#pragma once

#include <poll.h>

#include <span>
#include <vector>

#include "signals/socket/listener.h"
#include "signals/socket/session.h"

namespace steadylight::signals {

/// Serves the clients of a Listener. It never blocks, whatever they do.
class Server {
 public:
  static constexpr std::size_t kMaxClients = 64;

  /// Borrows all three.
  Server(const Listener& listener, Feed& feed, const StatusSource& status)
      : listener_(listener), feed_(feed), status_(status) {}

  /// Adds what to poll to the end of `fds`.
  void list_fds(std::vector<pollfd>& fds);
  /// `fds` are those that list_fds() added, after the poll.
  void serve(std::span<const pollfd> fds, Instant now);

 private:
  struct Client {
    OwnedFd socket;
    Session session;
    bool has_ended = false;
  };

  void admit();
  static void receive(Client& client, Instant now);
  static void send_answers(Client& client);

  const Listener& listener_;
  Feed& feed_;
  const StatusSource& status_;
  std::vector<Client> clients_;
};

}  // namespace steadylight::signals
