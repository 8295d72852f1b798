#pragma once

#include <cstdint>
#include <string_view>

#include "steadylight/base/result.h"

namespace steadylight::render {

enum class RendererKind : std::uint8_t {
  /// The CPU draws until a hardware GPU is ready. With no GPU, no GL library is loaded.
  Auto,
  Cpu,
  /// The GPU draws from the first frame, with a software driver too.
  Gles,
};

/// Reads "auto", "cpu" or "gles".
Result<RendererKind> parse_renderer_kind(std::string_view name);

}  // namespace steadylight::render
