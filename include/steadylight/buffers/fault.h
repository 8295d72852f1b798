#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "steadylight/base/result.h"
#include "steadylight/buffers/constraints.h"

namespace steadylight::buffers {

enum class Code : std::uint8_t {
  InvalidArgs,
  NotSupported,
  NotFound,
  BadState,
  NoMemory,
  AccessDenied,
  TooManyCombinations,
  Unavailable,  ///< Not ready yet.
  TimedOut,
  PeerClosed,  ///< A participant or the service went away.
  Internal,
};

/// The solver's checks, in the order in which it runs them.
enum class Check : std::uint8_t {
  Malformed,
  NoUsage,
  NoCount,
  Count,
  Size,
  Domain,
  Heap,
  Format,
  NoFormat,
  ColorSpace,
  NoColorSpace,
  NoSize,
  Width,
  Height,
  Stride,
  Pixels,
  ImageSize,
  Narrows,
  Limit,
};

struct FormatPair {
  Format format = Format::Any;
  Modifier modifier = Modifier::Linear;

  bool operator==(const FormatPair&) const = default;
};

/// Why no buffers suit everyone.
struct Conflict {
  Check check = Check::Malformed;
  /// Sorted `participant.field` names. Together they fail the check; without any one it passes.
  std::vector<std::string> fields;
  std::vector<std::string> participants;  ///< The owners of `fields`, sorted.
  std::string message;                    ///< The values, in plain words.
  std::optional<FormatPair> candidate;    ///< Set by the checks that run per format.
};

/// An Error with a code. SL_TRY turns it into a plain Error where a function returns a Result.
struct Fault : Error {
  Code code = Code::Internal;
  std::optional<Conflict> conflict;
  std::string origin;  ///< The label of the node that failed first, if a node failed.
};

template <typename T = void>
using Outcome = tl::expected<T, Fault>;

/// Converts to any failed Outcome.
using Refusal = tl::unexpected<Fault>;

[[nodiscard]] Refusal refuse_with(Code code, std::string message);

template <typename... Args>
[[nodiscard]] Refusal refuse(Code code, fmt::format_string<Args...> format, Args&&... args) {
  return refuse_with(code, fmt::format(format, std::forward<Args>(args)...));
}

/// "`what`: " and the text of errno, with the code that is nearest to it.
[[nodiscard]] Refusal refuse_errno(std::string_view what);

}  // namespace steadylight::buffers
