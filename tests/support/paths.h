#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace steadylight::test {

/// A path in the checkout.
std::string source_path(std::string_view relative);

/// A path in the outside test data, `shared/` beside the checkout. Empty if it is not there.
std::optional<std::string> shared_path(std::string_view relative);

/// The built `steadylight`.
std::string program_path();

/// A new folder that goes away with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(std::string_view name = "") const;
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::string root_;
};

}  // namespace steadylight::test
