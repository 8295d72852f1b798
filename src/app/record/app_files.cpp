#include "app/record/app_files.h"

#include <fcntl.h>

#include <filesystem>

#include "base/file.h"
#include "base/hash.h"
#include "base/log.h"

namespace steadylight::app {
namespace {

std::optional<std::uint64_t> hash_unless_written(const OwnedFd& fd, const struct stat& at_start) {
  if (!fd || !S_ISREG(at_start.st_mode)) return stable_hash("");
  const auto bytes = read_file(fmt::format("/proc/self/fd/{}", fd.get()), at_start.st_size);
  struct stat now{};
  if (!bytes || fstat(fd.get(), &now) != 0 || now.st_mtim.tv_sec != at_start.st_mtim.tv_sec ||
      now.st_mtim.tv_nsec != at_start.st_mtim.tv_nsec) {
    return std::nullopt;
  }
  return stable_hash(*bytes);
}

}  // namespace

std::vector<std::string> files_of(const AppSpec& app) {
  const std::string& design = app.design.paths.design;
  std::vector<std::string> files{app.path, design,
                                 design.substr(0, design.rfind('.')) + ".variables.json"};
  for (const signals::SourceConfig& source : app.signals.sources) {
    if (!source.dbc.empty()) files.push_back(source.dbc);
  }
  return files;
}

AppFiles::AppFiles(const AppSpec& app) {
  for (const std::string& path : files_of(app)) {
    File& file = files_.emplace_back(File{path, OwnedFd(open(path.c_str(), O_PATH | O_CLOEXEC))});
    if (file.fd && fstat(file.fd.get(), &file.at_start) != 0) file.fd.reset();
  }
}

std::vector<FileHash> AppFiles::hashes() const {
  std::vector<FileHash> hashes;
  hashes.reserve(files_.size());
  for (const File& file : files_) {
    hashes.push_back(
        {std::filesystem::path(file.path).filename(), hash_unless_written(file.fd, file.at_start)});
  }
  return hashes;
}

Result<> AppFiles::check_against(const std::vector<FileHash>& recorded) const {
  const std::vector<FileHash> here = hashes();
  for (std::size_t index = 0; index < std::min(here.size(), recorded.size()); ++index) {
    const auto& [name, hash] = recorded[index];
    if (!hash) {
      log_warning("{} was written to while the app ran, so the record cannot vouch for it", name);
    } else if (here[index].hash != hash) {
      return fail("{} differs from the {} that was running: its hash is {:016x}, not {:016x}",
                  files_[index].path, name, here[index].hash.value_or(0), *hash);
    }
  }
  if (here.size() == recorded.size()) return {};
  return fail("{} names other files than the app that was running", files_[0].path);
}

}  // namespace steadylight::app
