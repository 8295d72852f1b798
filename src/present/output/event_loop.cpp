#include "present/output/event_loop.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <array>

#include "base/check.h"
#include "base/timespec.h"
#include "base/unix_socket.h"
#include "present/output/screen.h"

namespace steadylight::present {
namespace {

constexpr std::size_t kMaxUnreadEvents = 1024;

}  // namespace

EventLoop::EventLoop(OutputKind kind, bool virtual_clock) : kind_(kind) {
  if (virtual_clock) {
    virtual_now_ = Instant(Duration(-1));
  } else {
    origin_ = monotonic_now();
  }
}

EventLoop::~EventLoop() = default;

Result<> EventLoop::open_descriptors() {
  epoll_.reset(epoll_create1(EPOLL_CLOEXEC));
  timer_.reset(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK));
  if (!epoll_ || !timer_) return fail_errno("cannot make the display's timer");
  return watch(timer_.get());
}

Display& EventLoop::display(std::size_t index) {
  SL_CHECK(index < screens_.size());
  return *screens_[index];
}

Instant EventLoop::now() const {
  return std::max(exact_now(), Instant());
}

Result<> EventLoop::watch(int fd) {
  epoll_event interest{.events = EPOLLIN, .data = {.fd = fd}};
  if (epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, fd, &interest) != 0) {
    return fail_errno("the display cannot wait for a descriptor");
  }
  return {};
}

void EventLoop::unwatch(int fd) {
  epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, fd, nullptr);
}

void EventLoop::post(OutputEvent event) {
  if (events_.size() == kMaxUnreadEvents) events_.pop_front();
  events_.push_back(std::move(event));
  set_timer();
}

std::optional<OutputEvent> EventLoop::next_event() {
  if (events_.empty()) return {};
  OutputEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

std::optional<Instant> EventLoop::earliest_deadline() const {
  std::optional<Instant> earliest;
  for (const auto& screen : screens_) {
    const std::optional<Instant> deadline = screen->deadline();
    if (deadline && (!earliest || *deadline < *earliest)) earliest = deadline;
  }
  return earliest;
}

void EventLoop::set_timer() {
  if (virtual_now_) return;
  const std::optional<Instant> due = earliest_deadline();
  if (due == timer_due_) return;
  timer_due_ = due;
  const itimerspec setting{.it_value = to_timespec(due.value_or(Instant()).time_since_epoch())};
  // Setting the timer also clears its expiry, so it is never read.
  timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &setting, nullptr);
}

Result<> EventLoop::dispatch() {
  if (!virtual_now_) {
    std::array<epoll_event, 16> ready;
    const int count = epoll_wait(epoll_.get(), ready.data(), ready.size(), 0);
    for (int i = 0; i < count; ++i) SL_TRY(on_readable(ready[i].data.fd));
  }
  for (const auto& screen : screens_) SL_TRY(screen->advance());
  set_timer();
  return {};
}

Result<> EventLoop::wait(Instant deadline) {
  if (!virtual_now_) {
    SL_TRY(wait_for(epoll_.get(), POLLIN, deadline));
    return dispatch();
  }
  for (const auto& screen : screens_) SL_TRY(screen->advance());  // A fence may have signalled.
  virtual_now_ =
      std::max(*virtual_now_, std::min(deadline, earliest_deadline().value_or(deadline)));
  return dispatch();
}

}  // namespace steadylight::present
