#include "assets/image/codecs.h"

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include "assets/image/exif.h"
#include "assets/owned.h"

namespace steadylight::assets {

Result<Pixmap> decode_png(std::string_view bytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const Owned<png_image, png_image_free> reading(&png);
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) {
    return fail("it is damaged or cut short ({})", png.message);
  }
  SL_TRY(check_image_size(png.width, png.height));
  Pixmap image(png.width, png.height);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) {
    return fail("it is damaged or cut short ({})", png.message);
  }
  premultiply_rgba(image);
  return image;
}

Result<Pixmap> decode_jpeg(std::string_view bytes) {
  const Owned<void, tjDestroy> decoder(tjInitDecompress());
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  const auto damaged = [&] {
    return fail("it is damaged or cut short ({})", tjGetErrorStr2(decoder.get()));
  };
  int width = 0, height = 0, subsampling = 0, colors = 0;
  if (tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling,
                          &colors) != 0) {
    return damaged();
  }
  if (colors == TJCS_CMYK || colors == TJCS_YCCK) return fail("it is in CMYK; save it in RGB");
  SL_TRY(check_image_size(width, height));
  Pixmap image(width, height);
  if (tjDecompress2(decoder.get(), data, bytes.size(),
                    reinterpret_cast<unsigned char*>(image.pixels.data()), width, 0, height,
                    TJPF_RGBA, TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) != 0) {
    return damaged();
  }
  premultiply_rgba(image);
  return turned_upright(std::move(image), exif_orientation(bytes));
}

Result<Pixmap> decode_webp(std::string_view bytes) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) {
    return fail("its header is damaged or cut short");
  }
  if (features.has_animation != 0) return fail("it is animated; save a still picture");
  SL_TRY(check_image_size(features.width, features.height));
  Pixmap image(features.width, features.height);
  const PixelView out = image.view();
  if (WebPDecodeRGBAInto(data, bytes.size(), reinterpret_cast<std::uint8_t*>(out.data),
                         out.stride * out.height, out.stride) == nullptr) {
    return fail("it is damaged or cut short");
  }
  premultiply_rgba(image);
  return image;
}

}  // namespace steadylight::assets
