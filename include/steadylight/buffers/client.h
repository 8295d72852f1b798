#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/base/clock.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/buffers/heap.h"
#include "steadylight/buffers/rights.h"

// The client of the buffer service. A call blocks only if it takes a deadline, at which it gives
// TimedOut. A call without one gives Unavailable if the service is too far behind to take it.
// Each object is for one thread at a time.
namespace steadylight::buffers {

class Connection;

/// $STEADYLIGHT_BUFFERS, or else steadylight-buffers.sock in this user's run-time folder.
std::string default_socket_path();

/// Names a node. It cannot be guessed, and may be copied to any process.
struct NodeRef {
  std::string bytes;
};

/// Tells when the buffers of one or more collections are gone.
class LifetimeTracker {
 public:
  static Outcome<LifetimeTracker> create();

  /// Gives a descriptor that shows POLLHUP once every view that took this tracker is done with it.
  /// No further view can take it.
  int arm();
  /// Arms, and waits.
  Outcome<> wait(Instant deadline);

 private:
  friend class View;
  OwnedFd read_end_;
  OwnedFd write_end_;
};

/// A place in a collection's tree. Dropping one without close() fails it, as a crash would.
class Node {
 public:
  Node(Node&& other) noexcept;
  Node& operator=(Node&& other) noexcept;
  ~Node();

  /// Readable when there is news for status(), synced() or View::take(). Any call may read that
  /// news, so ask before polling. -1 once closed.
  int fd() const;
  /// The fault that failed this node, if one has come. Drop the buffers then.
  Outcome<> status();

  /// Returns once the service has handled all earlier calls on this node.
  Outcome<> sync(Instant deadline);
  /// The same without blocking: request, then poll fd() until synced() is true.
  Outcome<> request_sync();
  Outcome<bool> synced();

  /// Leaves without failing anyone. Constraints that were set still count.
  Outcome<> close();

  /// Names the buffers. The highest priority wins.
  Outcome<> set_name(std::uint32_t priority, std::string_view name);
  /// What logs, lists and conflicts call this node: `name`, or `name[id]` unless `id` is 0.
  Outcome<> set_label(std::string_view name, std::uint64_t id = 0);
  /// When to log who is holding up the allocation. The default is 5 s after creation.
  Outcome<> set_log_deadline(Instant deadline);
  Outcome<> set_verbose_logging();

  Outcome<NodeRef> ref(Instant deadline);
  /// Whether the nearest common ancestor of the two nodes is a group.
  Outcome<bool> is_alternate_for(const NodeRef& other, Instant deadline);

 protected:
  /// Takes the client's end of a node's socket.
  explicit Node(OwnedFd socket);
  Connection& connection() const { return *connection_; }

 private:
  std::unique_ptr<Connection> connection_;
};

class Group;

/// A participant to come. Send it to any process as a descriptor.
class Token : public Node {
 public:
  explicit Token(OwnedFd socket) : Node(std::move(socket)) {}
  /// Close this copy once it is sent, or the receiver's death goes unnoticed.
  OwnedFd into_fd() &&;

  /// Sync this token, its child or the view that it becomes before the child is passed on.
  Outcome<Token> duplicate(Rights mask = kSameRights);
  /// Up to 64 children, ready for use.
  Outcome<std::vector<Token>> duplicate_sync(std::span<const Rights> masks, Instant deadline);
  /// After the allocation, a failure here no longer spreads to the parent.
  Outcome<> set_dispensable();
  Outcome<Group> create_group();
};

/// A choice of one child. Earlier children are preferred.
class Group : public Node {
 public:
  explicit Group(OwnedFd socket) : Node(std::move(socket)) {}

  /// Needs a sync, as Token::duplicate does.
  Outcome<Token> create_child(Rights mask = kSameRights);
  Outcome<std::vector<Token>> create_children_sync(std::span<const Rights> masks, Instant deadline);
  /// Call it once, before close().
  Outcome<> all_children_present();
};

/// A participant.
class View : public Node {
 public:
  explicit View(OwnedFd socket) : Node(std::move(socket)) {}

  /// Call it once. With no constraints, the view learns the settings but gets no buffers.
  Outcome<> set_constraints(std::optional<Constraints> constraints);
  /// Hands over the result, once. A conflict is in the Fault.
  Outcome<Allocation> wait(Instant deadline);
  /// The same without blocking: Unavailable while the allocation is pending.
  Outcome<Allocation> take();
  /// Asks the service: success, Unavailable or the fault.
  Outcome<> check(Instant deadline);

  /// A token for a late joiner, which can neither delay nor fail this view. Needs a sync.
  Outcome<Token> attach_token(Rights mask = kSameRights);
  /// The view is done with `tracker` when at most `remaining` buffers exist, or it got none.
  Outcome<> track_lifetime(const LifetimeTracker& tracker, std::uint32_t remaining = 0);
};

/// A connection to the service. Nodes do not need it once they are made.
class Allocator {
 public:
  static Outcome<Allocator> connect(const std::string& socket_path = default_socket_path());
  Allocator(Allocator&& other) noexcept;
  Allocator& operator=(Allocator&& other) noexcept;
  ~Allocator();

  /// Makes a collection, and gives its root.
  Outcome<Token> allocate_shared();
  Outcome<View> allocate_non_shared();
  /// If the service does not know the token, the view fails with NotFound.
  Outcome<View> bind(Token token);
  /// Whether the service knows the token. A false one may never answer a sync.
  Outcome<bool> validate(const Token& token, Instant deadline);
  /// Labels the views that are made through this connection from now on.
  Outcome<> set_label(std::string_view name, std::uint64_t id = 0);
  /// The live collections and the memory held, as text.
  Outcome<std::string> list(Instant deadline);

 private:
  explicit Allocator(OwnedFd socket);

  std::unique_ptr<Connection> connection_;
};

}  // namespace steadylight::buffers
