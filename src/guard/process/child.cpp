#include "guard/process/child.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/unix_socket.h"
#include "guard/process/shared_memory.h"

namespace steadylight::guard {
namespace {

constexpr std::size_t kMostLastWords = 1 << 18;
constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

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

Fate fate_of_ended(const std::string& role, const siginfo_t& end) {
  const int number = end.si_status;
  if (end.si_code == CLD_EXITED) {
    return {number == 0 ? Fate::Kind::Finished : Fate::Kind::Failed,
            fmt::format("the {} process ended with status {}", role, number)};
  }
  const bool crashed = std::ranges::find(kCrashSignals, number) != kCrashSignals.end();
  return {
      crashed ? Fate::Kind::Crashed : Fate::Kind::Killed,
      fmt::format("the {} process was killed by signal {} ({})", role, number, strsignal(number))};
}

}  // namespace

Fate fate_of_hung(std::string_view role) {
  return {Fate::Kind::Hung, fmt::format("the {} process hung", role)};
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
  child.pidfd_.reset(static_cast<int>(syscall(SYS_pidfd_open, child.pid_, 0)));
  if (child.pidfd_) return child;
  const Failure failure = fail_errno("watching the " + child.role_);
  kill(child.pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(child.pid_, nullptr, 0));
  return failure;
}

Child::~Child() {
  if (!pidfd_) return;
  const auto ends_soon = [this] {
    return wait_for(pidfd_.get(), POLLIN, monotonic_now() + std::chrono::seconds(5))
        .value_or(false);
  };
  send_signal(SIGTERM);
  send_signal(SIGCONT);
  if (!ends_soon()) send_signal(SIGKILL);
  // One that is stuck in a driver is left behind.
  if (ends_soon()) TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

void Child::send_signal(int number) const {
  if (pidfd_) kill(pid_, number);
}

void Child::kill_as_hung() {
  verdict_ = fate_of_hung(role_);
  send_signal(SIGKILL);
}

std::optional<Fate> Child::reap() {
  siginfo_t news{};
  if (!pidfd_ || waitid(P_PID, pid_, &news, WEXITED | WSTOPPED | WNOHANG) != 0 || news.si_pid == 0)
    return std::nullopt;
  if (news.si_code == CLD_STOPPED) {
    // The terminal's stop signals stop the parent too, and all go on together.
    if (news.si_status != SIGSTOP) return std::nullopt;
    verdict_ = {Fate::Kind::Stopped, fmt::format("the {} process was stopped", role_)};
    send_signal(SIGKILL);
    return std::nullopt;
  }
  pidfd_.reset();
  if (verdict_) return verdict_;
  if (*last_words_ != '\0') return Fate{Fate::Kind::Failed, last_words_.get()};
  return fate_of_ended(role_, news);
}

}  // namespace steadylight::guard
