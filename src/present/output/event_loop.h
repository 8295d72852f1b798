#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "steadylight/base/owned_fd.h"
#include "steadylight/present/output.h"

namespace steadylight::present {

class Screen;

/// What all outputs share: one descriptor that stands for their own and for a timer, the screens,
/// and the queue of events.
class EventLoop : public Output {
 public:
  ~EventLoop() override;

  OutputKind kind() const final { return kind_; }
  Display& display(std::size_t index) final;
  std::size_t display_count() const final { return screens_.size(); }
  Instant now() const final;
  int fd() const final { return epoll_.get(); }
  Result<> dispatch() final;
  Result<> wait(Instant deadline) final;
  std::optional<OutputEvent> next_event() final;

  /// Like `now`, but a virtual clock starts a moment before 0, since refresh 0 is yet to come.
  Instant exact_now() const { return virtual_now_ ? *virtual_now_ : monotonic_now(); }
  /// The time of refresh 0.
  Instant origin() const { return origin_; }
  Result<> watch(int fd);
  void unwatch(int fd);
  void post(OutputEvent event);
  /// Call when a screen's deadline may have changed.
  void set_timer();

 protected:
  EventLoop(OutputKind kind, bool virtual_clock);
  /// Call once, before anything else.
  Result<> open_descriptors();
  /// Called for each watched descriptor that is readable, fences included.
  virtual Result<> on_readable(int /*fd*/) { return {}; }

  template <typename Driver, typename... Args>
  Driver& add_screen(Args&&... args) {
    auto screen = std::make_unique<Driver>(*this, screens_.size(), std::forward<Args>(args)...);
    Driver& added = *screen;
    screens_.push_back(std::move(screen));
    return added;
  }

 private:
  std::optional<Instant> earliest_deadline() const;

  OutputKind kind_;
  std::optional<Instant> virtual_now_;
  Instant origin_;
  OwnedFd epoll_;
  OwnedFd timer_;
  std::optional<Instant> timer_due_;
  std::deque<OutputEvent> events_;
  std::vector<std::unique_ptr<Screen>> screens_;
};

}  // namespace steadylight::present
