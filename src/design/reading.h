#pragma once

#include <cstddef>
#include <exception>
#include <stdexcept>
#include <string_view>

#include "design/node.h"
#include "steadylight/base/result.h"

// What all readers share.
namespace steadylight::design {

/// Holds for a file, and for each thing that is unpacked from one.
inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;
inline constexpr int kMaxDepth = 128;
inline constexpr int kMaxViewNodes = 200'000;
/// Larger numbers are clamped, so that products of a few of them stay finite.
inline constexpr float kMaxNumber = 1e7F;

/// Gives up on a bad file. Any field may be bad, and protozero and simdjson throw, so inside a
/// reader we throw as well; attempt() at its edge makes that a Result.
template <typename... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
  throw std::runtime_error(fmt::format(format, std::forward<Args>(args)...));
}

template <typename Read>
auto attempt(const Read& read) -> Result<decltype(read())> {
  try {
    return read();
  } catch (const std::exception& problem) {
    return fail("{}", problem.what());
  }
}

/// `number` within the limits, or `fallback` if it is not finite.
float tame(double number, float fallback = 0);

/// Rejects a view that has too many nodes or too deep a tree.
class NodeBudget {
 public:
  static void check(int depth, int nodes);
  void admit(int depth) { check(depth, ++nodes_); }

 private:
  int nodes_ = 0;
};

/// Sorts the stops. One stop makes a solid colour, and none makes no paint.
std::optional<Paint> paint_of(GradientPaint gradient);

/// Notes, once, something that we cannot draw.
void note_undrawn(Node& node, std::string_view what);

}  // namespace steadylight::design
