#include "guard/report/watchdogs.h"

#include <fcntl.h>
#include <linux/watchdog.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>

#include "base/environment.h"

// The protocol is that of sd_notify(3). It is one datagram, and libsystemd is costly to load.
namespace steadylight::guard {
namespace {

/// A feed or two may come late.
constexpr int kFeedsPerTimeout = 4;

/// Zero if systemd does not watch this process.
Duration manager_timeout() {
  const std::string watched = environment_variable("WATCHDOG_PID");
  if (!watched.empty() && watched != std::to_string(getpid())) return {};
  constexpr long long kLongest = 3'600'000'000;
  const std::string microseconds = environment_variable("WATCHDOG_USEC");
  return std::chrono::microseconds(
      std::clamp(std::strtoll(microseconds.c_str(), nullptr, 10), 0LL, kLongest));
}

}  // namespace

bool has_service_manager() {
  return !environment_variable("NOTIFY_SOCKET").empty();
}

Result<Watchdogs> Watchdogs::open(const std::string& device) {
  Watchdogs dogs;
  const auto feed_within = [&](Duration timeout) {
    dogs.interval_ = std::min(dogs.interval_, timeout / kFeedsPerTimeout);
    dogs.next_feed_ = Instant::min();
  };
  if (has_service_manager()) {
    dogs.address_ = environment_variable("NOTIFY_SOCKET");
    if (dogs.address_[0] == '@') dogs.address_[0] = '\0';
    dogs.socket_.reset(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!dogs.socket_) return fail_errno("a socket for the service manager");
    dogs.manager_watches_ = manager_timeout() > Duration();
    if (dogs.manager_watches_) feed_within(manager_timeout());
  }
  if (device.empty()) return dogs;
  dogs.device_.reset(::open(device.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK));
  if (!dogs.device_) return fail_errno("the watchdog " + device);
  int seconds = 0;
  if (ioctl(dogs.device_.get(), WDIOC_GETTIMEOUT, &seconds) != 0) {
    return fail_errno(device + " is no watchdog");
  }
  feed_within(std::chrono::seconds(std::max(seconds, 1)));
  return dogs;
}

void Watchdogs::notify(std::string_view state) const {
  if (!socket_) return;
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::size_t length = address_.copy(address.sun_path, sizeof address.sun_path);
  sendto(socket_.get(), state.data(), state.size(), MSG_NOSIGNAL,
         reinterpret_cast<const sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + length);
}

void Watchdogs::say_ready() {
  if (!std::exchange(said_ready_, true)) notify("READY=1");
}

Instant Watchdogs::feed(Instant now) {
  if (now < next_feed_) return next_feed_;
  if (manager_watches_) notify("WATCHDOG=1");
  if (device_) ioctl(device_.get(), WDIOC_KEEPALIVE, 0);
  return next_feed_ = now + interval_;
}

void Watchdogs::say_stopping() {
  notify("STOPPING=1");
  // The "magic close": the driver stops its timer when the device is next closed.
  if (device_) std::ignore = write(device_.get(), "V", 1);
}

}  // namespace steadylight::guard
