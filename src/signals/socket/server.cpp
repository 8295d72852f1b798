#include "signals/socket/server.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "base/unix_socket.h"

namespace steadylight::signals {

void Server::list_fds(std::vector<pollfd>& fds) {
  for (Client& client : clients_) {
    const int events =
        (client.has_ended ? 0 : POLLIN) | (client.session.unsent().empty() ? 0 : POLLOUT);
    fds.push_back({client.socket.get(), static_cast<short>(events), 0});
  }
  fds.push_back({listener_.fd(), POLLIN, 0});
}

void Server::serve(std::span<const pollfd> fds, Instant now) {
  for (std::size_t i = 0; i < clients_.size(); ++i)
    if (fds[i].revents != 0 && !clients_[i].has_ended) receive(clients_[i], now);
  // "ok" promises that the value is in the table.
  feed_.flush(now);
  for (std::size_t i = 0; i < clients_.size(); ++i)
    if (fds[i].revents != 0) send_answers(clients_[i]);
  std::erase_if(clients_, [](Client& client) {
    const bool is_done = client.has_ended && client.session.unsent().empty();
    // Closing is not enough: a process that was forked meanwhile holds the socket too.
    if (is_done) shutdown(client.socket.get(), SHUT_RDWR);
    return is_done;
  });
  if (fds.back().revents != 0) admit();
}

void Server::admit() {
  Result<OwnedFd> socket = accept_connection(listener_.fd());
  if (!socket || !*socket) return;
  Client client{std::move(*socket), Session(feed_, status_)};
  if (clients_.size() < kMaxClients) {
    clients_.push_back(std::move(client));
    return;
  }
  client.session.unsent() = fmt::format("error the app has its limit of {} clients\n", kMaxClients);
  send_answers(client);
}

void Server::receive(Client& client, Instant now) {
  std::array<char, 65536> block;
  const ssize_t count = recv(client.socket.get(), block.data(), block.size(), 0);
  if (count > 0) client.session.receive({block.data(), static_cast<std::size_t>(count)}, now);
  // A line with no end is dropped: "set speed 1" may be all that was sent of "set speed 120".
  client.has_ended = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

void Server::send_answers(Client& client) {
  std::string& unsent = client.session.unsent();
  if (client.session.muted()) shutdown(client.socket.get(), SHUT_WR);
  if (unsent.empty()) return;
  const ssize_t count = send(client.socket.get(), unsent.data(), unsent.size(), MSG_NOSIGNAL);
  if (count >= 0) unsent.erase(0, count);
  if (count < 0 && errno != EAGAIN && errno != EINTR) client.session.mute();
}

}  // namespace steadylight::signals
