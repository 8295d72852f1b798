#include "assets/image/compressed_image.h"

namespace steadylight::assets {
namespace {

/// The blocks ride in the pointer's deleter, so that only the GPU's code need know of them.
struct BlocksOwner {
  void operator()(const Pixmap* image) {
    delete image;
    blocks = {};
  }

  CompressedImage blocks;
};

}  // namespace

std::shared_ptr<const Pixmap> share_image(Pixmap image, std::string_view encoded) {
  std::optional<CompressedImage> blocks = ktx2_blocks(encoded);
  if (!blocks) return std::make_shared<const Pixmap>(std::move(image));
  return {new Pixmap(std::move(image)), BlocksOwner{std::move(*blocks)}};
}

const CompressedImage* compressed_form(const std::shared_ptr<const Pixmap>& image) {
  const auto* owner = std::get_deleter<BlocksOwner>(image);
  return owner != nullptr ? &owner->blocks : nullptr;
}

}  // namespace steadylight::assets
