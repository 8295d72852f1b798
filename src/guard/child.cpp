#include "guard/child.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/unix_socket.h"

namespace steadylight::guard {
namespace {

constexpr std::size_t kMostLastWords = 1 << 18;

/// An exception must not unwind into the parent's code, hence noexcept.
[[noreturn]] void be_child(pid_t parent, const std::function<Result<>()>& body,
                           char* last_words) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const Result<> result = body();
  if (!result) result.error().message.copy(last_words, kMostLastWords - 1);
  std::fflush(nullptr);
  _exit(result ? 0 : 1);
}

}  // namespace

StopSignals::StopSignals() {
  sigset_t stops{};
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  fd_.reset(signalfd(-1, &stops, SFD_CLOEXEC | SFD_NONBLOCK));
  pthread_sigmask(SIG_BLOCK, fd_ ? &stops : nullptr, &earlier_mask_);
}

StopSignals::~StopSignals() {
  for (signalfd_siginfo taken{}; read(fd_.get(), &taken, sizeof taken) > 0;) {
  }
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

Result<std::shared_ptr<void>> map_shared(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return fail_errno("mapping shared memory");
  return std::shared_ptr<void>(memory, [bytes](void* address) { munmap(address, bytes); });
}

Result<Child> Child::start(std::string role, const std::function<Result<>()>& body) {
  Child child;
  child.role_ = std::move(role);
  SL_TRY_ASSIGN(const auto memory, map_shared(kMostLastWords));
  child.last_words_ = std::static_pointer_cast<char>(memory);
  const pid_t parent = getpid();
  std::fflush(nullptr);
  child.pid_ = fork();
  if (child.pid_ < 0) return fail_errno("starting the " + child.role_);
  if (child.pid_ == 0) be_child(parent, body, child.last_words_.get());
  child.ended_.reset(static_cast<int>(syscall(SYS_pidfd_open, child.pid_, 0)));
  if (child.ended_) return child;
  const Failure failure = fail_errno("watching the " + child.role_);
  kill(child.pid_, SIGKILL);
  child.reap();
  return failure;
}

Child::~Child() {
  if (!ended_) return;
  kill(pid_, SIGTERM);
  if (!wait_for(fd(), POLLIN, monotonic_now() + std::chrono::seconds(5)).value_or(false)) {
    kill(pid_, SIGKILL);
  }
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

Error Child::reap() {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  ended_.reset();
  if (*last_words_ != '\0') return {last_words_.get()};
  const std::string how = WIFSIGNALED(status)
                              ? fmt::format("was killed by signal {} ({})", WTERMSIG(status),
                                            strsignal(WTERMSIG(status)))
                              : fmt::format("ended with status {}", WEXITSTATUS(status));
  return {fmt::format("the {} process {}", role_, how)};
}

}  // namespace steadylight::guard
