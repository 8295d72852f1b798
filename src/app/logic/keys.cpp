#include "app/logic/keys.h"

#include <fcntl.h>
#include <libevdev/libevdev.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/log.h"
#include "base/nearest_name.h"

namespace steadylight::app {
namespace {

std::string name_of_key(int code) {
  const char* name = libevdev_event_code_get_name(EV_KEY, code);
  return name ? plain_key_name(name) : "";
}

}  // namespace

std::string plain_key_name(std::string_view name) {
  std::string plain;
  for (const char letter : name) {
    if (letter != ' ') plain += static_cast<char>(std::tolower(letter & 0xff));
  }
  if (plain.starts_with("key_")) plain.erase(0, 4);
  if (plain == "return") return "enter";
  return plain == "escape" ? "esc" : plain;
}

Result<int> key_code(std::string_view name) {
  const std::string plain = plain_key_name(name);
  std::vector<std::string> names;
  for (int code = 1; code <= KEY_MAX; ++code) {
    std::string known = name_of_key(code);
    if (known.empty()) continue;
    if (known == plain) return code;
    names.push_back(std::move(known));
  }
  return fail("there is no key '{}'{}", name, nearest_name_hint(plain, names));
}

KeyDevices::KeyDevices(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) devices_.push_back({.path = path});
}

std::vector<int> KeyDevices::fds() const {
  std::vector<int> open;
  for (const Device& device : devices_) {
    if (device.fd) open.push_back(device.fd.get());
  }
  return open;
}

Instant KeyDevices::retry_time() const {
  Instant soonest = Instant::max();
  for (const Device& device : devices_) {
    if (!device.fd) soonest = std::min(soonest, device.retry_time);
  }
  return soonest;
}

std::vector<std::string> KeyDevices::read(Instant now) {
  std::vector<std::string> pressed;
  for (Device& device : devices_) {
    if (!device.fd && now < device.retry_time) continue;
    if (!device.fd) device.fd.reset(open(device.path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    input_event event{};
    ssize_t size = -1;
    while (device.fd && (size = ::read(device.fd.get(), &event, sizeof event)) == sizeof event) {
      if (event.type == EV_KEY && event.value == 1) pressed.push_back(name_of_key(event.code));
    }
    if (size < 0 && errno == EAGAIN) {
      device.reported = false;
      continue;
    }
    if (!std::exchange(device.reported, true)) {
      log_warning("{}: {}; waiting for it", device.path,
                  size < 0 ? std::strerror(errno) : "it gives no key events");
    }
    device.fd.reset();
    device.retry_time = now + std::chrono::seconds(1);
  }
  return pressed;
}

}  // namespace steadylight::app
