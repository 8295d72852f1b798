#pragma once

#include <cstdint>
#include <vector>

#include "steadylight/buffers/fault.h"
#include "steadylight/buffers/settings.h"

namespace steadylight::buffers {

/// What a producer states about each frame. The format and modifier are the collection's.
struct FrameImage {
  std::uint32_t width = 0;  ///< The coded size.
  std::uint32_t height = 0;
  std::uint32_t stride = 0;
  ColorSpace color_space = ColorSpace::Srgb;
  std::uint32_t display_width = 0;  ///< The part to show, from the top left.
  std::uint32_t display_height = 0;
  std::uint32_t offset = 0;        ///< Of the first plane.
  std::uint32_t aspect_width = 1;  ///< The shape of a pixel, in lowest terms.
  std::uint32_t aspect_height = 1;
};

/// Where the frame's planes lie. InvalidArgs if it breaks the limits or does not fit the buffers,
/// so a consumer can call this on what an untrusted producer states.
Outcome<std::vector<Plane>> locate_frame(const Settings& settings, const FrameImage& frame);

}  // namespace steadylight::buffers
