#include "assets/image/image_cache.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <vector>

#include "assets/image/compressed_image.h"
#include "assets/image/decode.h"
#include "base/file.h"

namespace steadylight::assets {
namespace {

std::size_t byte_size(const Pixmap& image) {
  return image.pixels.size() * sizeof(image.pixels[0]);
}

}  // namespace

Result<std::string> find_image_file(const std::string& folder, std::string_view name) {
  constexpr std::array kExtensions{"",     ".png", ".jpg",  ".jpeg", ".webp", ".ktx2",
                                   ".PNG", ".JPG", ".JPEG", ".WEBP", ".KTX2"};
  // The name comes from a design, which must not reach files outside the folder.
  if (name.find_first_of(std::string_view("/\0", 2)) != std::string_view::npos) {
    return fail("the image name '{}' is not a plain file name", name);
  }
  if (folder.empty()) {
    return fail("the image '{}' is missing: name an image folder that holds {}.png", name, name);
  }
  for (const char* extension : kExtensions) {
    std::string path = fmt::format("{}/{}{}", folder, name, extension);
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) return path;
  }
  return fail("the image '{}' is missing: add {}.png (or .jpg, .webp, .ktx2) to {}", name, name,
              folder);
}

Result<SharedImage> ImageCache::from_bytes(std::string_view key, std::string_view encoded) {
  if (SharedImage image = find(key)) return image;
  auto decoded = decode_image(encoded);
  if (!decoded) return fail("image '{}': {}", key, decoded.error().message);
  return keep(key, std::move(*decoded), encoded);
}

Result<SharedImage> ImageCache::from_file(const std::string& path) {
  if (SharedImage image = find(path)) return image;
  SL_TRY_ASSIGN(const MappedFile file, MappedFile::open(path, kMaxImageFileBytes));
  return from_bytes(path, file.bytes());
}

SharedImage ImageCache::find(std::string_view key) {
  const auto entry = entries_.find(key);
  if (entry == entries_.end()) return nullptr;
  entry->second.last_use = ++uses_;
  return entry->second.image;
}

SharedImage ImageCache::keep(std::string_view key, Pixmap image, std::string_view encoded) {
  kept_bytes_ += byte_size(image);
  SharedImage shared = share_image(std::move(image), encoded);
  entries_.emplace(key, Entry{shared, ++uses_});
  if (kept_bytes_ > budget_) trim();
  return shared;
}

void ImageCache::trim() {
  std::vector<decltype(entries_)::iterator> idle;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (entry->second.image.use_count() == 1) idle.push_back(entry);
  }
  std::sort(idle.begin(), idle.end(),
            [](auto a, auto b) { return a->second.last_use < b->second.last_use; });
  for (const auto entry : idle) {
    if (kept_bytes_ <= budget_) break;
    kept_bytes_ -= byte_size(*entry->second.image);
    entries_.erase(entry);
  }
}

}  // namespace steadylight::assets
