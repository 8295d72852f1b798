#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "steadylight/base/owned_fd.h"

namespace steadylight::app {

/// Notices when files are saved, whether in place or by renaming a draft.
class FileWatch {
 public:
  static Result<FileWatch> create();

  /// Readable when something happened in the files' folders.
  int fd() const { return inotify_.get(); }
  /// Adds to the files that it follows. They need not exist yet.
  void follow(const std::vector<std::string>& paths);
  /// Whether one was saved since the last call. Never blocks.
  bool take_change();

 private:
  OwnedFd inotify_;
  /// A folder's watch, and a name in it.
  std::set<std::pair<int, std::string>> files_;
};

}  // namespace steadylight::app
