#include "assets/image/decode.h"

#include <endian.h>

#include <algorithm>
#include <array>
#include <bit>

#include "assets/image/codecs.h"
#include "base/file.h"

namespace steadylight::assets {
namespace {

struct ImageFormat {
  std::string_view name;
  std::size_t magic_offset;
  std::string_view magic;
  Result<Pixmap> (*decode)(std::string_view);
  Result<ImageSize> (*survey)(std::string_view);
};

constexpr std::array<ImageFormat, 4> kImageFormats{{
    {"PNG", 0, "\x89PNG", decode_png, survey_png},
    {"JPEG", 0, "\xff\xd8\xff", decode_jpeg, survey_jpeg},
    {"WebP", 8, "WEBP", decode_webp, survey_webp},
    {"KTX2", 0, kKtx2Magic, decode_ktx2, survey_ktx2},
}};

template <typename T>
Result<T> read_as_its_format(std::string_view bytes,
                             Result<T> (*ImageFormat::*read)(std::string_view)) {
  if (bytes.empty()) return fail("the image is empty");
  for (const ImageFormat& format : kImageFormats) {
    if (!bytes.substr(std::min(format.magic_offset, bytes.size())).starts_with(format.magic))
      continue;
    Result<T> result = (format.*read)(bytes);
    if (!result) return fail("cannot read this {} image: {}", format.name, result.error().message);
    return result;
  }
  return fail("not a PNG, JPEG, WebP or KTX2 image");
}

}  // namespace

Result<> check_image_size(std::int64_t width, std::int64_t height) {
  if (width <= 0 || height <= 0) return fail("it has no pixels");
  if (std::max(width, height) > kMaxImageSide || width * height > kMaxImagePixels) {
    return fail("{}x{} pixels are past the limits of {} a side and {} in all", width, height,
                kMaxImageSide, kMaxImagePixels);
  }
  return {};
}

void premultiply_rgba(Pixmap& image) {
  for (std::uint32_t& pixel : image.pixels) {
    pixel = std::rotr(be32toh(pixel), 8);
    const std::uint32_t alpha = pixel >> 24;
    if (alpha == 255) continue;
    const auto channel = [&](int shift) {
      return ((pixel >> shift & 255) * alpha + 127) / 255 << shift;
    };
    pixel = alpha << 24 | channel(16) | channel(8) | channel(0);
  }
}

Pixmap turned_upright(Pixmap image, int orientation) {
  if (orientation < 2 || orientation > 8) return image;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Pixmap upright =
      transposed ? Pixmap(image.height, image.width) : Pixmap(image.width, image.height);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      (transposed ? upright.at(y, x) : upright.at(x, y)) =
          image.at(from_right ? image.width - 1 - x : x, from_bottom ? image.height - 1 - y : y);
    }
  }
  return upright;
}

Result<Pixmap> decode_image(std::string_view bytes) {
  return read_as_its_format(bytes, &ImageFormat::decode);
}

Result<ImageSize> survey_image(std::string_view bytes) {
  return read_as_its_format(bytes, &ImageFormat::survey);
}

Result<Pixmap> read_image(const std::string& path) {
  SL_TRY_ASSIGN(const MappedFile file, MappedFile::open(path, kMaxImageFileBytes));
  auto image = decode_image(file.bytes());
  if (!image) return fail("{}: {}", path, image.error().message);
  return image;
}

}  // namespace steadylight::assets
