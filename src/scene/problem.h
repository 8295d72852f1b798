#pragma once

#include <cstdint>
#include <string>

namespace steadylight::scene {

enum class ProblemKind : std::uint8_t {
  MissingFont,   ///< And no fallback was named. The text is not drawn.
  MissingImage,  ///< Or one that cannot be decoded. The paint is left out.
  Undrawable,    ///< A feature that we lack, such as a shader program.
  Broken,        ///< An unknown component, a cycle, a damaged view or a limit passed.
};

struct Problem {
  ProblemKind kind = ProblemKind::Broken;
  /// Names the node and the cause.
  std::string message;

  bool operator==(const Problem&) const = default;
};

}  // namespace steadylight::scene
