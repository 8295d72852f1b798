#pragma once

#include <string>
#include <string_view>

#include "steadylight/base/clock.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/base/result.h"

namespace steadylight::guard {

/// Whether a service manager waits to hear from this process.
bool has_service_manager();

/// Those who watch the supervisor: systemd, if its variables are set, and a hardware watchdog.
class Watchdogs {
 public:
  /// `device` is such as "/dev/watchdog", or empty. It runs from now on.
  static Result<Watchdogs> open(const std::string& device);

  /// Once there is a picture. Later calls do nothing.
  void say_ready();
  /// Feeds them if it is time to, and returns when it next is.
  Instant feed(Instant now);
  /// At an end that was asked for. After any other, the hardware watchdog goes on and resets the
  /// machine, unless a new supervisor feeds it.
  void say_stopping();

 private:
  void notify(std::string_view state) const;

  OwnedFd socket_;
  std::string address_;
  bool manager_watches_ = false;
  OwnedFd device_;
  Duration interval_ = Duration::max();
  Instant next_feed_ = Instant::max();
  bool said_ready_ = false;
};

}  // namespace steadylight::guard
