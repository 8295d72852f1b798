#include "assets/image/codecs.h"

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <bit>

#include "assets/image/exif.h"
#include "assets/owned.h"

namespace steadylight::assets {
namespace {

Result<ImageSize> size_within_limits(std::int64_t width, std::int64_t height) {
  SL_TRY(check_image_size(width, height));
  return ImageSize{width, height};
}

Failure damaged(const char* cause) {
  return fail("it is damaged or cut short ({})", cause);
}

Result<ImageSize> begin_png(std::string_view bytes, png_image& png) {
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) {
    return damaged(png.message);
  }
  return size_within_limits(png.width, png.height);
}

const unsigned char* unsigned_data(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

}  // namespace

Result<ImageSize> png_size(std::string_view bytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const Owned<png_image, png_image_free> reading(&png);
  return begin_png(bytes, png);
}

Result<Pixmap> decode_png(std::string_view bytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const Owned<png_image, png_image_free> reading(&png);
  SL_TRY(begin_png(bytes, png));
  Pixmap image(png.width, png.height);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) {
    return damaged(png.message);
  }
  premultiply_rgba(image);
  return image;
}

Result<ImageSize> jpeg_size(std::string_view bytes) {
  const Owned<void, tjDestroy> decoder(tjInitDecompress());
  int width = 0, height = 0, subsampling = 0, colors = 0;
  if (tjDecompressHeader3(decoder.get(), unsigned_data(bytes), bytes.size(), &width, &height,
                          &subsampling, &colors) != 0) {
    return damaged(tjGetErrorStr2(decoder.get()));
  }
  if (colors == TJCS_CMYK || colors == TJCS_YCCK) return fail("it is in CMYK; save it in RGB");
  return size_within_limits(width, height);
}

Result<Pixmap> decode_jpeg(std::string_view bytes) {
  SL_TRY_ASSIGN(const ImageSize size, jpeg_size(bytes));
  const Owned<void, tjDestroy> decoder(tjInitDecompress());
  Pixmap image(size.width, size.height);
  constexpr TJPF kNativeArgb = std::endian::native == std::endian::little ? TJPF_BGRA : TJPF_ARGB;
  if (tjDecompress2(decoder.get(), unsigned_data(bytes), bytes.size(),
                    reinterpret_cast<unsigned char*>(image.pixels.data()), image.width, 0,
                    image.height, kNativeArgb, TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) != 0) {
    return damaged(tjGetErrorStr2(decoder.get()));
  }
  return turned_upright(std::move(image), exif_orientation(bytes));
}

Result<ImageSize> webp_size(std::string_view bytes) {
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(unsigned_data(bytes), bytes.size(), &features) != VP8_STATUS_OK) {
    return fail("its header is damaged or cut short");
  }
  if (features.has_animation != 0) return fail("it is animated; save a still picture");
  return size_within_limits(features.width, features.height);
}

Result<Pixmap> decode_webp(std::string_view bytes) {
  SL_TRY_ASSIGN(const ImageSize size, webp_size(bytes));
  Pixmap image(size.width, size.height);
  const PixelView out = image.view();
  if (WebPDecodeRGBAInto(unsigned_data(bytes), bytes.size(),
                         reinterpret_cast<std::uint8_t*>(out.data), out.stride * out.height,
                         out.stride) == nullptr) {
    return fail("it is damaged or cut short");
  }
  premultiply_rgba(image);
  return image;
}

}  // namespace steadylight::assets
