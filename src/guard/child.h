#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <memory>
#include <string>

#include "steadylight/base/owned_fd.h"
#include "steadylight/base/result.h"

namespace steadylight::guard {

/// While it lives, SIGINT and SIGTERM make fd() readable and do nothing else. A forked child's copy
/// of the fd tells of that child's signals.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  int fd() const { return fd_.get(); }

 private:
  sigset_t earlier_mask_{};
  OwnedFd fd_;
};

/// A forked process, which the kernel kills if this one dies. Fork from a process with no threads.
class Child {
 public:
  /// `body` should return on SIGTERM.
  static Result<Child> start(std::string role, const std::function<Result<>()>& body);

  Child(Child&&) = default;
  Child& operator=(Child&&) = delete;
  /// Asks it to end, and kills it if it takes over five seconds.
  ~Child();

  const std::string& role() const { return role_; }
  pid_t pid() const { return pid_; }
  /// Readable once it has ended.
  int fd() const { return ended_.get(); }
  /// Waits for its end. Gives the error of its body, or else says how it ended.
  Error reap();

 private:
  Child() = default;

  std::string role_;
  pid_t pid_ = 0;
  OwnedFd ended_;
  std::shared_ptr<char> last_words_;
};

/// Zeroed memory that children share. Pages cost nothing until they are touched.
Result<std::shared_ptr<void>> map_shared(std::size_t bytes);

}  // namespace steadylight::guard
