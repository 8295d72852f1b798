#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "steadylight/base/pixels.h"
#include "steadylight/base/result.h"

namespace steadylight::assets {

using SharedImage = std::shared_ptr<const Pixmap>;

/// The path of the file in `folder` that is named `name`, with or without an image extension. This
/// is how an imageRef of Figma's REST API is found. The error says which file to add.
Result<std::string> find_image_file(const std::string& folder, std::string_view name);

/// Decodes images on first use and keeps the last used ones within a budget. An image that someone
/// still holds stays, and is never decoded twice. For one thread, which must not be the looper.
class ImageCache {
 public:
  static constexpr std::size_t kDefaultBudget = 128 << 20;

  explicit ImageCache(std::size_t budget_bytes = kDefaultBudget) : budget_(budget_bytes) {}

  /// `encoded` is read only if no image is kept under `key`. Errors name `key`.
  Result<SharedImage> from_bytes(std::string_view key, std::string_view encoded);
  /// The path is the key.
  Result<SharedImage> from_file(const std::string& path);

  std::size_t kept_bytes() const { return kept_bytes_; }

 private:
  struct Entry {
    SharedImage image;
    std::uint64_t last_use = 0;
  };

  SharedImage find(std::string_view key);
  SharedImage keep(std::string_view key, Pixmap image, std::string_view encoded);
  void trim();

  std::size_t budget_;
  std::size_t kept_bytes_ = 0;
  std::uint64_t uses_ = 0;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace steadylight::assets
