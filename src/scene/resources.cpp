#include "scene/resources.h"

#include <thread>

#include "assets/font/font_library.h"
#include "assets/image/image_cache.h"
#include "design/document.h"

namespace steadylight::scene {
namespace {

Result<assets::EncodedImage> load_image(const Resources& resources, const std::string& key) {
  SL_TRY_ASSIGN(const std::string_view bytes, resources.document->image(key));
  if (!bytes.empty()) return assets::EncodedImage{key, bytes, resources.document};
  if (resources.image_folder.empty()) {
    return fail("the image '{}' is not in the design file, and no folder of images is given", key);
  }
  SL_TRY_ASSIGN(const std::string path, assets::find_image_file(resources.image_folder, key));
  return assets::EncodedImage::read(path);
}

}  // namespace

Result<Resources> Resources::open(const ResourcePaths& paths) {
  const design::Hold hold = paths.is_brief ? design::Hold::Mapped : design::Hold::Copied;
  // Finding the fonts takes about as long as reading a design.
  Result<std::unique_ptr<assets::FontLibrary>> fonts;
  std::jthread finder(
      [&] { fonts = assets::FontLibrary::open({paths.font_folders, paths.fallback_font}); });
  SL_TRY_ASSIGN(design::Document document, design::open_document(paths.design, hold));
  finder.join();
  SL_TRY(fonts);
  return Resources{.document = std::make_shared<design::Document>(std::move(document)),
                   .fonts = std::move(*fonts),
                   .images = std::make_shared<assets::ImageCache>(),
                   .image_folder = paths.image_folder};
}

Result<std::shared_ptr<const Pixmap>> Resources::image(const std::string& key) const {
  return images->get(key, [&] { return load_image(*this, key); });
}

Result<> Resources::expect_image(const std::string& key) const {
  return images->expect(key, [&] { return load_image(*this, key); });
}

}  // namespace steadylight::scene
