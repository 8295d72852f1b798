#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "steadylight/buffers/constraints.h"

namespace steadylight::buffers {

/// The widths, heights or strides that all participants accept.
struct Range {
  std::uint32_t min = 1;
  std::optional<std::uint32_t> max;
  std::uint32_t divisor = 1;

  constexpr bool allows(std::uint64_t value) const {
    return value >= min && value <= max.value_or(UINT32_MAX) && value % divisor == 0;
  }
  bool operator==(const Range&) const = default;
};

/// A producer may use any image within these limits that fits the buffers.
struct ImageLimits {
  Range width;
  Range height;
  Range stride;
  std::optional<std::uint32_t> max_pixels;
  std::uint32_t offset_divisor = 1;
  std::uint32_t display_width_divisor = 1;
  std::uint32_t display_height_divisor = 1;

  bool operator==(const ImageLimits&) const = default;
};

struct Plane {
  std::uint32_t offset = 0;
  std::uint32_t stride = 0;

  bool operator==(const Plane&) const = default;
};

/// The image that the buffers are sized for.
struct ImageSettings {
  Format format = Format::Any;
  Modifier modifier = Modifier::Linear;
  ColorSpace color_space = ColorSpace::Srgb;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t stride = 0;
  std::vector<Plane> planes;
  ImageLimits limits;

  bool operator==(const ImageSettings&) const = default;
};

/// What the participants agreed on.
struct Settings {
  std::uint32_t count = 0;
  std::uint32_t size = 0;  ///< Usable bytes of each buffer, from offset 0.
  /// The least `max_size` that anyone gave. A heap that pads rows stays within it.
  std::optional<std::uint32_t> max_size;
  std::string heap;
  Domain domain = Domain::Cpu;
  bool contiguous = false;
  bool secure = false;
  Usages usage;
  std::optional<ImageSettings> image;  ///< Empty for plain bytes.

  bool operator==(const Settings&) const = default;
};

}  // namespace steadylight::buffers
