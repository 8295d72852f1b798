#pragma once

#include <array>
#include <cstdint>

#include "present/output/damage.h"
#include "steadylight/present/display.h"

// The packets between the window output and the process that holds its window.
namespace steadylight::present {

/// Comes with the buffer's descriptor.
struct ShowRequest {
  std::uint32_t buffer = 0;
  BufferShape shape;
  Damage damage;
};

struct WindowNews {
  enum class Kind : std::uint8_t {
    Failed,  ///< `text` says why.
    Sized,   ///< The first news of a window that opened.
    Taken,   ///< The buffer of the last ShowRequest has been read.
    Shown,
    Hidden,
    KeyDown,  ///< `text` names the key.
    KeyUp,
    Closed,
  };
  Kind kind = Kind::Failed;
  /// For Sized, in real pixels.
  int width = 0;
  int height = 0;
  int hertz = 0;
  std::array<char, 240> text{};
};

}  // namespace steadylight::present
