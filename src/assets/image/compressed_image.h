#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "steadylight/base/pixels.h"

namespace steadylight::assets {

enum class BlockCodec : std::uint8_t { Etc2, Astc };

/// An image as a GPU reads it.
struct CompressedImage {
  BlockCodec codec = BlockCodec::Etc2;
  /// An Etc2Alpha, or the index of an ASTC block size in the order of Vulkan and OpenGL.
  int variant = 0;
  bool premultiplied = false;
  std::string bytes;
};

/// The blocks of a KTX2 file that has decoded well, if it is compressed and stored upright.
std::optional<CompressedImage> ktx2_blocks(std::string_view file);

/// Shares `image`. If `encoded`, which it was decoded from, has such blocks, they go with it.
std::shared_ptr<const Pixmap> share_image(Pixmap image, std::string_view encoded);

/// The blocks that went with the image, or null.
const CompressedImage* compressed_form(const std::shared_ptr<const Pixmap>& image);

}  // namespace steadylight::assets
