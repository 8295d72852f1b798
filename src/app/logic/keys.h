#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "steadylight/base/clock.h"
#include "steadylight/base/owned_fd.h"

namespace steadylight::app {

/// Linux's name in lower case, without "KEY_". Takes that of a window too, such as "Return".
std::string plain_key_name(std::string_view name);

/// The error names the nearest key.
Result<int> key_code(std::string_view name);

/// Reads key presses from evdev devices. One that is missing or unplugged is waited for.
class KeyDevices {
 public:
  explicit KeyDevices(const std::vector<std::string>& paths);

  /// Of the devices that are open.
  std::vector<int> fds() const;
  /// When `read` should try a missing device again.
  Instant retry_time() const;
  /// The keys that went down. Never blocks.
  std::vector<std::string> read(Instant now);

 private:
  struct Device {
    std::string path;
    OwnedFd fd;
    Instant retry_time;
    bool reported = false;
  };

  std::vector<Device> devices_;
};

}  // namespace steadylight::app
