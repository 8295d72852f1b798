#include "buffers/service/service.h"

#include <sys/epoll.h>
#include <sys/inotify.h>

#include <algorithm>
#include <array>

#include "base/file.h"
#include "base/log.h"
#include "base/unix_socket.h"
#include "buffers/outcome.h"
#include "buffers/service/listing.h"

namespace steadylight::buffers::service {
namespace {

// Cookies count up from 1, so these epoll keys are free.
constexpr std::uint64_t kListenerKey = UINT64_MAX;
constexpr std::uint64_t kStopKey = UINT64_MAX - 1;
constexpr std::uint64_t kMemoryKey = UINT64_MAX - 2;
constexpr std::uint64_t kReadsKey = UINT64_MAX - 3;

/// A client that never stops talking gets this many turns before the others get theirs.
constexpr int kRequestsPerTurn = 16;
constexpr std::size_t kListingPartBytes = 64 << 10;

Label process_label(pid_t pid) {
  constexpr std::size_t kMaxCommBytes = 64;
  std::string name =
      read_file(fmt::format("/proc/{}/comm", pid), kMaxCommBytes).value_or("process");
  if (name.ends_with('\n')) name.pop_back();
  return {fmt::format("{}[{}]", name, pid)};
}

}  // namespace

Result<std::unique_ptr<Service>> Service::create(const ServeOptions& options,
                                                 std::vector<std::unique_ptr<Heap>> heaps) {
  OwnedFd epoll(::epoll_create1(EPOLL_CLOEXEC));
  OwnedFd reads_epoll(::epoll_create1(EPOLL_CLOEXEC));
  if (!epoll || !reads_epoll) return fail_errno("epoll");
  OwnedFd inotify(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
  if (!inotify) return fail_errno("inotify");
  auto service = std::make_unique<Service>(options, std::move(heaps), std::move(epoll),
                                           std::move(reads_epoll), std::move(inotify));
  SL_TRY(service->links_.watch(service->memory_.fd(), kMemoryKey, EPOLLIN));
  SL_TRY(service->links_.watch(service->handovers_.fd(), kReadsKey, EPOLLIN));
  return service;
}

Service::Service(const ServeOptions& options, std::vector<std::unique_ptr<Heap>> heaps,
                 OwnedFd epoll, OwnedFd reads_epoll, OwnedFd inotify)
    : accounts_(options.limits),
      links_(std::move(epoll)),
      handovers_(std::move(reads_epoll), accounts_),
      memory_(std::move(heaps), options, accounts_, std::move(inotify)),
      packet_(wire::kMaxRequestBytes) {}

Result<> Service::run(OwnedFd listener, int stop) {
  listener_ = std::move(listener);
  // Edge-triggered, so that running out of descriptors does not make the loop spin.
  SL_TRY(links_.watch(listener_.get(), kListenerKey, EPOLLIN | EPOLLET));
  SL_TRY(links_.watch(stop, kStopKey, EPOLLIN));
  while (!stopped_) SL_TRY(step(true));
  return {};
}

Result<bool> Service::step(bool block) {
  std::array<epoll_event, 64> events;
  const int count = ::epoll_wait(links_.epoll(), events.data(), events.size(),
                                 block && busy_.empty() ? milliseconds_to_next_log() : 0);
  if (count < 0 && errno != EINTR) return fail_errno("epoll_wait");
  for (int index = 0; index < count; ++index) {
    const std::uint64_t key = events[index].data.u64;
    if (key == kStopKey) {
      stopped_ = true;
    } else if (key == kListenerKey) {
      accept_clients();
    } else if (key == kMemoryKey) {
      memory_.forget_gone_buffers();
    } else if (key == kReadsKey) {
      handovers_.notice_reads();
    } else {
      for (int turn = 0; turn < kRequestsPerTurn && serve_one(key);) ++turn;
    }
  }
  const bool worked = count > 0 || !busy_.empty();
  continue_busy();
  log_overdue();
  return worked;
}

void Service::accept_clients() {
  while (true) {
    Result<OwnedFd> socket = accept_connection(listener_.get());
    if (!socket) return log_warning("buffers: {}", socket.error().message);
    if (!*socket) return;
    add_client(std::move(*socket));
  }
}

void Service::add_client(OwnedFd socket) {
  Outcome<std::unique_ptr<Link>> link = links_.open(std::move(socket));
  if (!link) return log_warning("buffers: {}", link.error().message);
  const ucred peer = (*link)->peer();
  const Cookie cookie = (*link)->cookie();
  Outcome<Charge> charge = accounts_.charge(peer, {.nodes = 1});
  if (!charge) return (*link)->cut_off(charge.error());
  clients_[cookie] = {std::move(*link), std::move(*charge), process_label(peer.pid)};
}

Outcome<std::optional<Incoming>> Service::receive(const Link& link) {
  SL_TRY_ASSIGN(Received packet, with_code(Code::InvalidArgs, receive_packet(link.fd(), packet_)));
  if (packet.state == Transfer::WouldBlock) return std::nullopt;
  if (packet.state == Transfer::Closed) return refuse_with(Code::PeerClosed, "");
  SL_TRY_ASSIGN(wire::Request request, wire::decode_request(std::span(packet_).first(packet.size)));
  if (packet.fds.size() != wire::descriptor_count(request.body))
    return refuse(Code::InvalidArgs, "a request came with the wrong number of descriptors");
  return Incoming{std::move(request), std::move(packet.fds)};
}

bool Service::serve_one(Cookie cookie) {
  const Link* link = links_.find(cookie);
  if (!link) return false;
  return link->node ? serve_node(*link->node, false) : serve_client(clients_.at(cookie));
}

bool Service::serve_client(Client& client) {
  Outcome<std::optional<Incoming>> incoming = receive(*client.link);
  if (incoming && !*incoming) return false;
  const Outcome<> handled = incoming ? handle_client_request(client, std::move(**incoming))
                                     : Refusal(std::move(incoming.error()));
  if (handled) return true;
  if (handled.error().code != Code::PeerClosed) {
    log_warning("buffers: dropped {}: {}", printable(client.view_label().text),
                printable(handled.error().message));
    client.link->cut_off(handled.error());
  }
  clients_.erase(client.link->cookie());
  return false;
}

bool Service::serve_node(Node& node, bool binding) {
  Collection& collection = *node.collection;
  Outcome<std::optional<Incoming>> incoming = receive(*node.link);
  const bool ended = !incoming && incoming.error().code == Code::PeerClosed;
  if ((incoming && !*incoming) || (ended && binding)) return false;
  if (ended) {
    collection.disconnect(node);
  } else if (!incoming) {
    collection.fail(node, std::move(incoming.error()));
  } else if (Outcome<> handled =
                 handle_node_request(node, std::move(**incoming), links_, accounts_);
             !handled) {
    collection.fail(node, std::move(handled.error()));
  }
  settle(collection);
  return true;
}

Outcome<> Service::handle_client_request(Client& client, Incoming incoming) {
  const wire::RequestBody& body = incoming.request.body;
  std::vector<OwnedFd>& fds = incoming.fds;
  const bool shared = std::holds_alternative<wire::AllocateShared>(body);
  if (shared || std::holds_alternative<wire::AllocateNonShared>(body)) {
    SL_TRY_ASSIGN(auto link, links_.open(std::move(fds[0]), fds[1]));
    return create_collection(client, shared ? NodeKind::Token : NodeKind::View, std::move(link));
  }
  if (std::holds_alternative<wire::Bind>(body)) {
    SL_TRY_ASSIGN(auto link, links_.open(std::move(fds[0]), fds[1]));
    bind(client, std::move(link), fds[2]);
  } else if (std::holds_alternative<wire::Validate>(body)) {
    client.link->send(
        {incoming.request.serial, wire::Answer{links_.find_token(fds[0]) != nullptr}});
  } else if (const auto* list = std::get_if<wire::List>(&body)) {
    client.link->send({incoming.request.serial, wire::Text{listing_part(client, list->offset)}});
  } else if (const auto* label = std::get_if<wire::SetLabel>(&body)) {
    SL_TRY_ASSIGN(client.chosen_label, make_label(*label));
  } else {
    return refuse(Code::InvalidArgs, "that request is for a node");
  }
  return {};
}

Outcome<> Service::create_collection(const Client& client, NodeKind kind,
                                     std::unique_ptr<Link> link) {
  const ucred& peer = client.link->peer();
  Outcome<Charge> charge = accounts_.charge(peer, {.nodes = 1});
  if (!charge) {
    link->cut_off(charge.error());
    return {};
  }
  ++last_id_;
  Collection& collection =
      collections_.try_emplace(last_id_, last_id_, memory_, handovers_, peer).first->second;
  SL_TRY_ASSIGN(Node * root, collection.add_node(nullptr, kind, false, std::move(link)));
  root->charge = std::move(*charge);
  root->holder = peer;
  root->label = kind == NodeKind::View ? client.view_label() : client.process;
  settle(collection);
  return {};
}

void Service::bind(const Client& client, std::unique_ptr<Link> view, const OwnedFd& token) {
  // First what is queued on the token. Stray copies of it can add no more.
  Node* node = links_.find_token(token);
  if (node) ::shutdown(node->link->fd(), SHUT_RD);
  while (node && serve_node(*node, true)) node = links_.find_token(token);
  if (!node)
    return view->cut_off({{"the service does not know the token: it is false, was bound already, "
                           "was passed on without a sync, or its collection has failed"},
                          Code::NotFound});
  node->link = std::move(view);
  node->link->node = node;
  node->kind = NodeKind::View;
  node->holder = client.link->peer();
  if (client.chosen_label || !node->label.chosen) node->label = client.view_label();
  if (!node->closed) return;
  Collection& collection = *node->collection;
  collection.fail(*node, {{"it was bound after closing"}, Code::BadState});
  settle(collection);
}

void Service::settle(Collection& collection) {
  const std::uint64_t id = collection.id();
  if (!collection.busy && collection.advance()) {
    collection.busy = true;
    busy_.push_back(id);
  }
  if (collection.root() && collection.log_deadline) {
    to_log_.insert(id);
  } else {
    to_log_.erase(id);
  }
  if (collection.root()) return;
  if (collection.busy) std::erase(busy_, id);
  collections_.erase(id);
}

void Service::continue_busy() {
  if (busy_.empty()) return;
  Collection& collection = collections_.at(busy_.front());
  busy_.pop_front();
  collection.busy = false;
  settle(collection);
}

void Service::log_overdue() {
  const Instant now = monotonic_now();
  for (auto id = to_log_.begin(); id != to_log_.end();) {
    Collection& collection = collections_.at(*id++);
    if (*collection.log_deadline > now) continue;
    if (!collection.busy)
      log_warning("buffers {}: still waiting for {}", printable(collection.name()),
                  describe_awaited(*collection.root()));
    collection.log_deadline.reset();
    settle(collection);
  }
}

int Service::milliseconds_to_next_log() const {
  if (to_log_.empty()) return -1;
  const Instant now = monotonic_now();
  Instant next = now + std::chrono::hours(1);
  for (const std::uint64_t id : to_log_) next = std::min(next, *collections_.at(id).log_deadline);
  return static_cast<int>(
      std::chrono::ceil<std::chrono::milliseconds>(std::max(next, now) - now).count());
}

std::string Service::listing() {
  memory_.forget_gone_buffers();
  std::string text;
  for (const auto& [id, collection] : collections_) text += describe_collection(collection);
  return text + describe_memory(memory_, accounts_);
}

std::string Service::listing_part(Client& client, std::size_t offset) {
  if (offset == 0) client.listing = listing();
  if (offset < client.listing.size()) return client.listing.substr(offset, kListingPartBytes);
  std::string().swap(client.listing);
  return {};
}

}  // namespace steadylight::buffers::service
