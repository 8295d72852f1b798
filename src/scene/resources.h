#pragma once

#include <memory>
#include <string>
#include <vector>

#include "steadylight/base/pixels.h"
#include "steadylight/base/result.h"

namespace steadylight::design {
class Document;
}
namespace steadylight::assets {
class FontLibrary;
class ImageCache;
}  // namespace steadylight::assets

namespace steadylight::scene {

struct ResourcePaths {
  std::string design;
  std::vector<std::string> font_folders;
  /// Draws the families that are missing. Without it a missing font is an error.
  std::string fallback_font;
  /// Holds the images that the design file lacks, and those that customizations name.
  std::string image_folder;
  /// Leaves the design file mapped, which is quicker, but unsafe if it may be saved over meanwhile.
  bool is_brief = false;
};

/// What scenes draw from. Scenes that share them must be on one thread.
struct Resources {
  std::shared_ptr<design::Document> document;
  std::shared_ptr<assets::FontLibrary> fonts;
  std::shared_ptr<assets::ImageCache> images;
  std::string image_folder;

  static Result<Resources> open(const ResourcePaths& paths);

  /// From the design file, or else from the image folder.
  Result<std::shared_ptr<const Pixmap>> image(const std::string& key) const;
  /// For an image that may be shown later: fails if it is missing or damaged, and decodes nothing.
  Result<> expect_image(const std::string& key) const;
};

}  // namespace steadylight::scene
