#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "steadylight/base/pixels.h"
#include "steadylight/base/result.h"

namespace steadylight::assets {

inline constexpr std::int64_t kMaxImageSide = 16384;
inline constexpr std::int64_t kMaxImagePixels = 64 << 20;
inline constexpr std::size_t kMaxImageFileBytes = 512 << 20;

/// Decodes PNG, JPEG, WebP or KTX2, known by content. Errors give the cause but no name.
Result<Pixmap> decode_image(std::string_view bytes);

struct ImageSize {
  std::int64_t width = 0;
  std::int64_t height = 0;
};

/// Reads only the header, the framing and any checksums, and fails as decode_image() would on what
/// is wrong with those. The size is as stored, before the image is turned upright.
Result<ImageSize> survey_image(std::string_view bytes);

/// Errors name `path`.
Result<Pixmap> read_image(const std::string& path);

}  // namespace steadylight::assets
