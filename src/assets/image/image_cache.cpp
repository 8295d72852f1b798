#include "assets/image/image_cache.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <vector>

#include "assets/image/compressed_image.h"
#include "assets/image/decode.h"
#include "base/file.h"
#include "base/log.h"

namespace steadylight::assets {
namespace {

std::size_t byte_size(const Pixmap& image) {
  return image.pixels.size() * sizeof(image.pixels[0]);
}

/// A new thread inherits the priority of its maker, which may be real-time.
void yield_to_frames() {
  constexpr int kNiceness = 10;
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
  setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), kNiceness);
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

Result<EncodedImage> EncodedImage::read(const std::string& path) {
  SL_TRY_ASSIGN(std::string content, read_file(path, kMaxImageFileBytes));
  const auto copy = std::make_shared<std::string>(std::move(content));
  return EncodedImage{path, *copy, copy};
}

Result<SharedImage> ImageCache::get(std::string_view key, const Load& load) {
  if (SharedImage image = find(key)) return image;
  // Waiting for the other thread, which may be at this image, could take longer.
  if (const auto known = expected_.find(key); known != expected_.end()) {
    return decode(key, known->second.encoded);
  }
  SL_TRY_ASSIGN(const EncodedImage encoded, load());
  return decode(key, encoded);
}

Result<> ImageCache::expect(std::string_view key, const Load& load) {
  if (expected_.contains(key)) return {};
  SL_TRY_ASSIGN(EncodedImage encoded, load());
  const Result<ImageSize> size = survey_image(encoded.bytes);
  if (!size) return fail("image '{}': {}", encoded.name, size.error().message);
  const auto bytes = static_cast<std::size_t>(size->width * size->height) * sizeof(std::uint32_t);
  expected_.emplace(key, Expected{std::move(encoded), bytes});
  return {};
}

Result<> ImageCache::check_expected() {
  std::string problems;
  for (const auto& [key, expected] : expected_) {
    const Result<SharedImage> image = get(key, {});
    if (!image) problems += (problems.empty() ? "" : "\n") + image.error().message;
  }
  return problems.empty() ? Result<>() : fail("{}", problems);
}

void ImageCache::decode_ahead() {
  const auto is_kept = [&](const auto& entry) { return find(entry.first) != nullptr; };
  if (ahead_.joinable() || std::ranges::all_of(expected_, is_kept)) return;
  ahead_ = std::jthread([this](const std::stop_token& stop) { decode_expected(stop); });
}

void ImageCache::decode_expected(const std::stop_token& stop) {
  yield_to_frames();
  int left_out = 0;
  for (const auto& [key, expected] : expected_) {
    if (stop.stop_requested()) return;
    if (find(key)) continue;
    if (kept_bytes() + expected.decoded_bytes > budget_) {
      ++left_out;
    } else if (const Result<SharedImage> image = decode(key, expected.encoded); !image) {
      log_error("{}", image.error().message);
    }
  }
  if (left_out == 0) return;
  log_warning("{} images do not fit in {} MiB with the others; showing one may delay a frame",
              left_out, budget_ >> 20);
}

std::size_t ImageCache::kept_bytes() const {
  const std::scoped_lock lock(mutex_);
  return kept_bytes_;
}

SharedImage ImageCache::find(std::string_view key) {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(key);
  if (entry == entries_.end()) return nullptr;
  entry->second.last_use = ++uses_;
  return entry->second.image;
}

Result<SharedImage> ImageCache::decode(std::string_view key, const EncodedImage& encoded) {
  auto decoded = decode_image(encoded.bytes);
  if (!decoded) return fail("image '{}': {}", encoded.name, decoded.error().message);
  const SharedImage fresh = share_image(std::move(*decoded), encoded.bytes);
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = entries_.emplace(key, Entry{fresh, ++uses_});
  SharedImage kept = entry->second.image;
  if (is_new) kept_bytes_ += byte_size(*kept);
  if (kept_bytes_ > budget_) trim();
  return kept;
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
