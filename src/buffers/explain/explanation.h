#pragma once

#include <optional>
#include <string>
#include <vector>

#include "buffers/explain/tree_file.h"
#include "steadylight/buffers/buffer.h"

namespace steadylight::buffers {

struct Verdict {
  bool chosen = false;
  Access access = Access::None;
  std::optional<Fault> refusal;  ///< Set in an attached subtree that could not join.
};

/// What the service would do with a tree.
struct Explanation {
  Outcome<Settings> settings;
  std::vector<Verdict> verdicts;  ///< By node, if there are settings.
  std::vector<Fault> attempts;    ///< Each failed try at the first allocation, if asked for.
};

enum class Attempts : std::uint8_t { Drop, Keep };

Explanation explain(const TreeFile& file, Attempts attempts);

std::string explanation_json(const TreeFile& file, const Explanation& explanation);
std::string explanation_text(const TreeFile& file, const Explanation& explanation);

}  // namespace steadylight::buffers
