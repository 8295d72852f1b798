#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "steadylight/base/pixels.h"
#include "steadylight/base/result.h"

namespace steadylight::assets {

using SharedImage = std::shared_ptr<const Pixmap>;

/// The path of the file in `folder` that is named `name`, with or without an image extension. This
/// is how an imageRef of Figma's REST API is found. The error says which file to add.
Result<std::string> find_image_file(const std::string& folder, std::string_view name);

struct EncodedImage {
  /// For messages.
  std::string name;
  std::string_view bytes;
  /// Keeps the bytes alive.
  std::shared_ptr<const void> owner;

  /// A copy of the file, which may then change or go.
  static Result<EncodedImage> read(const std::string& path);
};

/// Decodes images on first use and keeps the last used ones within a budget. An image that someone
/// still holds stays. For one thread, which must not be the looper, beside its own.
class ImageCache {
 public:
  /// Called only for a key that is neither kept nor expected.
  using Load = std::function<Result<EncodedImage>()>;

  static constexpr std::size_t kDefaultBudget = 128 << 20;

  explicit ImageCache(std::size_t budget_bytes = kDefaultBudget) : budget_(budget_bytes) {}

  Result<SharedImage> get(std::string_view key, const Load& load);

  /// Keeps the bytes of an image that may be shown later. Fails on all damage that can be found
  /// without decoding the pixels. Not after decode_ahead().
  Result<> expect(std::string_view key, const Load& load);
  /// Decodes every expected image. The error has a line for each bad one.
  Result<> check_expected();
  /// Starts a thread of low priority, which decodes the expected images that fit in the budget, so
  /// that get() finds them ready. The process must not fork after it.
  void decode_ahead();

  std::size_t kept_bytes() const;

 private:
  struct Entry {
    SharedImage image;
    std::uint64_t last_use = 0;
  };
  struct Expected {
    EncodedImage encoded;
    std::size_t decoded_bytes = 0;
  };

  SharedImage find(std::string_view key);
  Result<SharedImage> decode(std::string_view key, const EncodedImage& encoded);
  void decode_expected(const std::stop_token& stop);
  void trim();

  std::size_t budget_;
  std::map<std::string, Expected, std::less<>> expected_;

  /// For the three members below. It is never held while an image is decoded.
  mutable std::mutex mutex_;
  std::size_t kept_bytes_ = 0;
  std::uint64_t uses_ = 0;
  std::map<std::string, Entry, std::less<>> entries_;

  std::jthread ahead_;
};

}  // namespace steadylight::assets
