#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "steadylight/base/owned_fd.h"
#include "steadylight/base/result.h"

namespace steadylight::guard {

/// How a process came to its end.
struct Fate {
  enum class Kind : std::uint8_t {
    Finished,  ///< It returned without an error, as each does on SIGTERM.
    Failed,
    Crashed,  ///< By a signal of its own making, such as SIGSEGV.
    Killed,   ///< From outside.
    Stopped,  ///< From outside, and then killed by its parent.
    Hung,     ///< Killed by its parent.
  };
  Kind kind = Kind::Failed;
  /// The error of its body, or else a sentence that names it.
  std::string text;

  /// Starting it again may well end the same way.
  bool is_own_doing() const { return kind == Kind::Failed || kind == Kind::Crashed; }
};

Fate fate_of_hung(std::string_view role);

/// A forked process, which the kernel kills if this one dies. Fork from a process with no threads.
class Child {
 public:
  /// `body` should return on SIGTERM. Nothing is destroyed after it.
  static Result<Child> start(std::string role, const std::function<Result<>()>& body);

  Child(Child&&) = default;
  Child& operator=(Child&&) = delete;
  /// Asks it to end, and kills it if it takes over five seconds.
  ~Child();

  pid_t pid() const { return pid_; }
  /// Neither waits.
  void send_signal(int number) const;
  void kill_as_hung();
  /// Call it after a SIGCHLD. Gives the fate once. A process that was stopped is killed, since it
  /// would go on with old work. Never blocks.
  std::optional<Fate> reap();

 private:
  Child() = default;

  std::string role_;
  pid_t pid_ = 0;
  /// Empty once it is reaped.
  OwnedFd pidfd_;
  std::shared_ptr<char> last_words_;
  /// Why we killed it.
  std::optional<Fate> verdict_;
};

}  // namespace steadylight::guard
