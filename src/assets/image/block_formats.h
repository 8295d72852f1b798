#pragma once

#include <cstdint>
#include <string_view>

#include "steadylight/base/pixels.h"
#include "steadylight/base/result.h"

// Decoders of the GPU's compressed formats. `blocks` holds just the blocks that cover `image`,
// whose memory gets the bytes R, G, B, A.
namespace steadylight::assets {

enum class Etc2Alpha : std::uint8_t { None, OneBit, Full };

void decode_etc2(std::string_view blocks, Etc2Alpha alpha, Pixmap& image);

Result<> decode_astc(std::string_view blocks, int block_width, int block_height, bool is_srgb,
                     Pixmap& image);

}  // namespace steadylight::assets
