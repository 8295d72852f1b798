#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "steadylight/base/pixels.h"

// The parts that still and animated PNGs are made of.
namespace steadylight::assets {

inline constexpr std::uint32_t kOpaque = 0xff000000;

/// Row `y` as Argb8888. `spare` holds it if it had to be converted.
std::span<const std::uint32_t> argb_row(const PixelView& picture, int y,
                                        std::vector<std::uint32_t>& spare);

std::string big_endian(std::uint32_t value);
std::string png_chunk(std::string_view type, std::string_view data);

/// The signature and the IHDR chunk.
std::string png_start(int width, int height, bool has_alpha);

/// The content of an IDAT chunk.
std::string png_image_data(const PixelView& picture, bool has_alpha);

}  // namespace steadylight::assets
