#pragma once

#include <cstdint>
#include <string_view>

#include "assets/image/decode.h"

// The decoders behind decode_image(). Their errors do not name the format.
namespace steadylight::assets {

inline constexpr std::string_view kKtx2Magic = "\xabKTX 20\xbb\r\n\x1a\n";

Result<Pixmap> decode_png(std::string_view bytes);
Result<Pixmap> decode_jpeg(std::string_view bytes);
Result<Pixmap> decode_webp(std::string_view bytes);
Result<Pixmap> decode_ktx2(std::string_view bytes);

Result<ImageSize> survey_png(std::string_view bytes);
Result<ImageSize> survey_jpeg(std::string_view bytes);
Result<ImageSize> survey_webp(std::string_view bytes);
Result<ImageSize> survey_ktx2(std::string_view bytes);

// These read only the header, and refuse what the decoders cannot take.
Result<ImageSize> png_size(std::string_view bytes);
Result<ImageSize> jpeg_size(std::string_view bytes);
Result<ImageSize> webp_size(std::string_view bytes);

/// Fails if the size is empty or past the limits.
Result<> check_image_size(std::int64_t width, std::int64_t height);

/// Makes a true Pixmap of one whose memory holds the bytes R, G, B, A with straight alpha.
void premultiply_rgba(Pixmap& image);

/// Turns an image as its Exif orientation, from 1 to 8, says.
Pixmap turned_upright(Pixmap image, int orientation);

}  // namespace steadylight::assets
