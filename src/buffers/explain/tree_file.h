#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/buffers/solver.h"

namespace steadylight::buffers {

struct FileNode {
  std::string name;
  std::size_t parent = 0;
  bool is_group = false;
  bool attached = false;
  bool may_write = true;  ///< False below a read-only node too.
  std::optional<Constraints> constraints;
};

struct TreeFile {
  /// In pre-order. The first is the root, which the file does not name.
  std::vector<FileNode> nodes = {FileNode{}};
  Platform platform;
};

inline constexpr std::size_t kMaxTreeFileBytes = 32 << 20;

/// Reads what `buffers explain` takes. An error names the place, but not the file.
Result<TreeFile> parse_tree_file(std::string_view text);

}  // namespace steadylight::buffers
