#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "steadylight/buffers/names.h"
#include "steadylight/buffers/serve.h"
#include "support/expectations.h"
#include "support/paths.h"

namespace steadylight::buffers {

/// A deadline that only a hang can reach.
Instant in_time();

using test::must;

/// "ok", or the name of the code.
template <typename T>
std::string_view verdict(const Outcome<T>& outcome) {
  return outcome ? "ok" : name_of(outcome.error().code);
}

testing::AssertionResult has(std::string_view text, std::string_view part);

/// Plain buffers of one page.
Constraints writer(std::uint32_t camping = 1);
Constraints reader(std::uint32_t camping = 1);

void write_byte(const Buffer& buffer, int value);
int read_byte(const Buffer& buffer);
/// Waits for the node to fail.
Fault failure_of(Node& node);
/// A child that is ready to be passed on.
Token child_of(Token& parent, Rights mask = kSameRights);
/// Waits for a service that another process is starting.
Allocator connect_when_up(const std::string& socket_path);

/// A forked process that inherits only the descriptors in `keep`. It exits with 1 if `body` throws.
class Child {
 public:
  Child(std::vector<int> keep, const std::function<void()>& body);
  Child(Child&& other) noexcept : pid_(std::exchange(other.pid_, 0)) {}
  ~Child() { kill(); }

  pid_t pid() const { return pid_; }
  void kill();
  /// The exit status, or 128 plus the signal.
  int wait();

 private:
  pid_t pid_;
};

/// A service in a process of its own, and a connection to it.
class ServiceTest : public testing::Test {
 protected:
  ServiceTest() { start(); }

  /// Replaces the service. It has the memfd heap if `heaps` gives none.
  void start(const ServeOptions& options = {},
             const std::function<std::vector<std::unique_ptr<Heap>>()>& heaps = {});
  std::string socket_path() const { return folder_.path("socket"); }
  Allocator connect() const { return must(Allocator::connect(socket_path())); }
  Allocator& allocator() { return *allocator_; }
  Child& service() { return *service_; }

  Token new_root() { return must(allocator().allocate_shared()); }
  View bind(Token token) { return must(allocator().bind(std::move(token))); }
  /// Binds and sets the constraints.
  View join(Token token, std::optional<Constraints> constraints, std::string_view label = "");
  /// A collection of one participant.
  View alone(Constraints constraints);
  /// A process that has joined, and then holds all that it gets until it is killed.
  Child join_from_process(Token token, const Constraints& constraints, std::string_view label = "");

  /// Through a new connection, so the service has seen all that happened before.
  std::string listing() const { return must(connect().list(in_time())); }
  /// What the service has logged, once that includes `awaited`.
  const std::string& log(std::string_view awaited = "");

 private:
  test::ScratchFolder folder_;
  std::optional<Child> service_;
  std::optional<Allocator> allocator_;
  OwnedFd log_pipe_;
  std::string log_;
};

}  // namespace steadylight::buffers
