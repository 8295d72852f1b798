#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "base/unix_socket.h"
#include "buffers/client/connection.h"
#include "buffers/outcome.h"
#include "steadylight/buffers/client.h"

namespace steadylight::buffers {
namespace {

Outcome<std::vector<Token>> add_tokens(Connection& parent, std::span<const Rights> masks,
                                       Instant deadline) {
  SL_TRY_ASSIGN(
      std::vector<OwnedFd> ends,
      parent.send_for_nodes(wire::AddTokens{{masks.begin(), masks.end()}}, masks.size(), deadline));
  SL_TRY(parent.ask(wire::Sync{}, deadline));
  std::vector<Token> tokens;
  tokens.reserve(ends.size());
  for (OwnedFd& end : ends) tokens.emplace_back(std::move(end));
  return tokens;
}

Refusal pending() {
  return refuse_with(Code::Unavailable, "the allocation is pending");
}

}  // namespace

Outcome<LifetimeTracker> LifetimeTracker::create() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return refuse_errno("cannot make a pipe");
  LifetimeTracker tracker;
  tracker.read_end_.reset(ends[0]);
  tracker.write_end_.reset(ends[1]);
  return tracker;
}

int LifetimeTracker::arm() {
  write_end_.reset();
  return read_end_.get();
}

Outcome<> LifetimeTracker::wait(Instant deadline) {
  SL_TRY_ASSIGN(const bool done, with_code(Code::Internal, wait_for(arm(), 0, deadline)));
  if (!done) return refuse_with(Code::TimedOut, "the buffers still exist");
  return {};
}

Node::Node(OwnedFd socket) : connection_(std::make_unique<Connection>(std::move(socket))) {}
Node::Node(Node&& other) noexcept = default;
Node& Node::operator=(Node&& other) noexcept = default;
Node::~Node() = default;

int Node::fd() const {
  return connection_->fd();
}

Outcome<> Node::status() {
  return connection_->read_news();
}

Outcome<> Node::sync(Instant deadline) {
  SL_TRY(connection_->ask(wire::Sync{}, deadline));
  return {};
}

Outcome<> Node::request_sync() {
  return connection_->post_question(wire::Sync{});
}

Outcome<bool> Node::synced() {
  SL_TRY(connection_->read_news());
  return connection_->answered();
}

Outcome<> Node::close() {
  Outcome<> sent = connection_->send(wire::Close{});
  if (sent || sent.error().code != Code::Unavailable) connection_->release();
  return sent;
}

Outcome<> Node::set_name(std::uint32_t priority, std::string_view name) {
  return connection_->send(wire::SetName{priority, std::string(name)});
}

Outcome<> Node::set_label(std::string_view name, std::uint64_t id) {
  return connection_->send(wire::SetLabel{std::string(name), id});
}

Outcome<> Node::set_log_deadline(Instant deadline) {
  return connection_->send(wire::SetLogDeadline{deadline.time_since_epoch().count()});
}

Outcome<> Node::set_verbose_logging() {
  return connection_->send(wire::SetVerboseLogging{});
}

Outcome<NodeRef> Node::ref(Instant deadline) {
  SL_TRY_ASSIGN(std::string bytes, connection_->ask_for_text(wire::GetNodeRef{}, deadline));
  return NodeRef{std::move(bytes)};
}

Outcome<bool> Node::is_alternate_for(const NodeRef& other, Instant deadline) {
  return connection_->ask(wire::IsAlternateFor{other.bytes}, deadline);
}

OwnedFd Token::into_fd() && {
  return connection().release();
}

Outcome<Token> Token::duplicate(Rights mask) {
  return connection().send_for_node<Token>(wire::AddTokens{{mask}});
}

Outcome<std::vector<Token>> Token::duplicate_sync(std::span<const Rights> masks, Instant deadline) {
  return add_tokens(connection(), masks, deadline);
}

Outcome<> Token::set_dispensable() {
  return connection().send(wire::SetDispensable{});
}

Outcome<Group> Token::create_group() {
  return connection().send_for_node<Group>(wire::CreateGroup{});
}

Outcome<Token> Group::create_child(Rights mask) {
  return connection().send_for_node<Token>(wire::AddTokens{{mask}});
}

Outcome<std::vector<Token>> Group::create_children_sync(std::span<const Rights> masks,
                                                        Instant deadline) {
  return add_tokens(connection(), masks, deadline);
}

Outcome<> Group::all_children_present() {
  return connection().send(wire::AllChildrenPresent{});
}

Outcome<> View::set_constraints(std::optional<Constraints> constraints) {
  return connection().send(wire::SetConstraints{std::move(constraints)});
}

Outcome<Allocation> View::wait(Instant deadline) {
  return connection().take_allocation(deadline);
}

Outcome<Allocation> View::take() {
  SL_TRY(status());
  SL_TRY(connection().ask_for_withheld());
  if (!connection().allocated()) return pending();
  return wait(monotonic_now());
}

Outcome<> View::check(Instant deadline) {
  SL_TRY(sync(deadline));
  SL_TRY_ASSIGN(const bool asked, connection().ask_for_withheld());
  if (asked) SL_TRY(sync(deadline));
  if (!connection().allocated()) return pending();
  return {};
}

Outcome<Token> View::attach_token(Rights mask) {
  return connection().send_for_node<Token>(wire::AttachToken{mask});
}

Outcome<> View::track_lifetime(const LifetimeTracker& tracker, std::uint32_t remaining) {
  if (!tracker.write_end_) return refuse_with(Code::BadState, "the tracker is armed already");
  const int fd = tracker.write_end_.get();
  return connection().send(wire::TrackLifetime{remaining}, {&fd, 1});
}

}  // namespace steadylight::buffers
