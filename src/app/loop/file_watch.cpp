#include "app/loop/file_watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace steadylight::app {

Result<FileWatch> FileWatch::create() {
  FileWatch watch;
  watch.inotify_.reset(inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
  if (!watch.inotify_) return fail_errno("watching files");
  return watch;
}

void FileWatch::follow(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    const std::size_t name_start = path.rfind('/') + 1;
    const std::string folder = path.substr(0, name_start) + ".";
    files_.emplace(inotify_add_watch(fd(), folder.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO),
                   path.substr(name_start));
  }
}

bool FileWatch::take_change() {
  bool changed = false;
  alignas(inotify_event) std::array<char, 4096> events;
  for (ssize_t size = 0; (size = read(fd(), events.data(), events.size())) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(&events[offset]);
      changed |= event->len > 0 && files_.contains({event->wd, event->name});
      offset += static_cast<ssize_t>(sizeof(inotify_event) + event->len);
    }
  }
  return changed;
}

}  // namespace steadylight::app
