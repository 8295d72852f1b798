#pragma once

#include <sys/stat.h>

#include <string>
#include <vector>

#include "app/record/fault_record.h"
#include "app/spec/app_spec.h"
#include "steadylight/base/owned_fd.h"

namespace steadylight::app {

/// The TOML file, the design, its variables and the DBCs. Some may not exist.
std::vector<std::string> files_of(const AppSpec& app);

/// Holds those files open, so that they can be hashed as they were loaded, even after an update has
/// replaced them. The start of a run reads none of them for it.
class AppFiles {
 public:
  explicit AppFiles(const AppSpec& app);

  /// A missing file counts as an empty one.
  std::vector<FileHash> hashes() const;
  /// Fails, naming the file, unless these are the files of a record.
  Result<> check_against(const std::vector<FileHash>& recorded) const;

 private:
  struct File {
    std::string path;
    OwnedFd fd;
    struct stat at_start{};
  };

  std::vector<File> files_;
};

}  // namespace steadylight::app
