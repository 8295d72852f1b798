#include <astcenc.h>

#include <memory>

#include "assets/image/block_formats.h"
#include "base/shared_library.h"

namespace steadylight::assets {
namespace {

struct Astcenc : SharedLibrary {
  SL_IMPORT(astcenc_config_init);
  SL_IMPORT(astcenc_context_alloc);
  SL_IMPORT(astcenc_context_free);
  SL_IMPORT(astcenc_decompress_image);
  SL_IMPORT(astcenc_get_error_string);

  Result<> check(astcenc_error error) const {
    if (error != ASTCENC_SUCCESS) return fail("{}", astcenc_get_error_string(error));
    return {};
  }
};

}  // namespace

Result<> decode_astc(std::string_view blocks, int block_width, int block_height, bool is_srgb,
                     Pixmap& image) {
  SL_TRY_ASSIGN(const Astcenc* astc, load_library<Astcenc>(STEADYLIGHT_ASTCENC_SONAME));
  astcenc_config config{};
  SL_TRY(astc->check(astc->astcenc_config_init(is_srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR,
                                               block_width, block_height, 1, ASTCENC_PRE_FASTEST,
                                               ASTCENC_FLG_DECOMPRESS_ONLY, &config)));
  astcenc_context* created = nullptr;
  SL_TRY(astc->check(astc->astcenc_context_alloc(&config, 1, &created)));
  const std::unique_ptr<astcenc_context, decltype(astc->astcenc_context_free)> context(
      created, astc->astcenc_context_free);
  void* slice = image.pixels.data();
  astcenc_image out{static_cast<unsigned>(image.width), static_cast<unsigned>(image.height), 1,
                    ASTCENC_TYPE_U8, &slice};
  const astcenc_swizzle order{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  return astc->check(astc->astcenc_decompress_image(
      context.get(), reinterpret_cast<const std::uint8_t*>(blocks.data()), blocks.size(), &out,
      &order, 0));
}

}  // namespace steadylight::assets
