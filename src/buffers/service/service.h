#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "buffers/service/node_requests.h"

namespace steadylight::buffers::service {

/// The service, on one thread. It never waits for a client.
class Service {
 public:
  static Result<std::unique_ptr<Service>> create(const ServeOptions& options,
                                                 std::vector<std::unique_ptr<Heap>> heaps);
  Service(const ServeOptions& options, std::vector<std::unique_ptr<Heap>> heaps, OwnedFd epoll,
          OwnedFd reads_epoll, OwnedFd inotify);

  /// Serves those who connect to `listener` until `stop` is readable.
  Result<> run(OwnedFd listener, int stop);
  /// Takes a connected socket.
  void add_client(OwnedFd socket);
  /// Handles what is ready, first waiting for something if `block`. False if nothing was.
  Result<bool> step(bool block);
  /// Empty if the service holds nothing.
  std::string listing();

 private:
  struct Client {
    std::unique_ptr<Link> link;
    Charge charge;
    Label process;
    std::optional<Label> chosen_label;
    std::string listing;  ///< Sent in parts.

    Label view_label() const { return chosen_label.value_or(process); }
  };

  void accept_clients();
  /// These give false when there is no more to read from the link for now.
  bool serve_one(Cookie cookie);
  bool serve_client(Client& client);
  bool serve_node(Node& node, bool binding);
  /// Empty if nothing has come. PeerClosed at the end of the stream.
  Outcome<std::optional<Incoming>> receive(const Link& link);

  Outcome<> handle_client_request(Client& client, Incoming incoming);
  Outcome<> create_collection(const Client& client, NodeKind kind, std::unique_ptr<Link> link);
  void bind(const Client& client, std::unique_ptr<Link> view, const OwnedFd& token);
  std::string listing_part(Client& client, std::size_t offset);

  /// Call it after any change to a collection. It may end the collection.
  void settle(Collection& collection);
  /// Gives the busy collection that has waited longest a turn.
  void continue_busy();
  void log_overdue();
  int milliseconds_to_next_log() const;

  Accounts accounts_;
  Links links_;
  Handovers handovers_;
  Memory memory_;
  OwnedFd listener_;
  bool stopped_ = false;
  std::vector<std::byte> packet_;
  std::unordered_map<Cookie, Client> clients_;
  std::uint64_t last_id_ = 0;
  std::map<std::uint64_t, Collection> collections_;
  std::set<std::uint64_t> to_log_;  ///< The collections that have a log deadline.
  std::deque<std::uint64_t> busy_;  ///< Those that have negotiating left to do.
};

}  // namespace steadylight::buffers::service
