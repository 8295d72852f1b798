#include "support/paths.h"

#include <cstdlib>
#include <filesystem>

#include "base/check.h"
#include "base/file.h"

namespace steadylight::test {

std::string source_path(std::string_view relative) {
  return std::filesystem::path(SOURCE_DIR) / relative;
}

std::optional<std::string> shared_path(std::string_view relative) {
  const auto path = std::filesystem::path(SOURCE_DIR).parent_path() / "shared" / relative;
  return exists(path) ? std::optional(path.string()) : std::nullopt;
}

std::string program_path() {
  return PROGRAM;
}

ScratchFolder::ScratchFolder()
    : root_(std::filesystem::temp_directory_path() / "steadylight-XXXXXX") {
  SL_CHECK(mkdtemp(root_.data()) != nullptr);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string ScratchFolder::path(std::string_view name) const {
  return std::filesystem::path(root_) / name;
}

std::string ScratchFolder::write(std::string_view name, std::string_view content) const {
  const std::filesystem::path file = path(name);
  create_directories(file.parent_path());
  SL_CHECK(write_file(file, content));
  return file;
}

}  // namespace steadylight::test
