#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "steadylight/base/clock.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/base/pixels.h"
#include "steadylight/base/result.h"

namespace steadylight::assets {

/// Ignore is for a display's buffer, whose top byte means nothing.
enum class PngAlpha : std::uint8_t { Keep, Ignore };

/// A PNG with straight alpha, or with none if all pixels are opaque. Takes either pixel layout.
/// The picture must not be empty.
std::string encode_png(PixelView picture, PngAlpha alpha = PngAlpha::Keep);

Result<> write_png(const std::string& path, PixelView picture, PngAlpha alpha = PngAlpha::Keep);

/// Streams opaque frames to an animated PNG that loops. Only what changed is stored.
class AnimationWriter {
 public:
  static Result<AnimationWriter> create(const std::string& path, int width, int height);

  /// `frame` has the size given to create(), and is shown from `time`, which never goes back.
  Result<> add(PixelView frame, Instant time);
  /// Shows the last frame until `end`. Without this call the file is not valid.
  Result<> finish(Instant end);

 private:
  AnimationWriter() = default;
  std::string header() const;
  Result<> write_pending(Instant until);
  Result<> write_at(std::size_t offset, std::string_view bytes);

  std::string path_;
  OwnedFd file_;
  std::size_t file_size_ = 0;
  Pixmap shown_;
  /// The last frame that differed, written once its duration is known: where it changed, those
  /// pixels (transparent where they stayed), and since when.
  PixelRect pending_area_;
  Pixmap pending_;
  Instant pending_since_;
  std::uint32_t frames_ = 0;
  std::uint32_t sequence_ = 0;
};

}  // namespace steadylight::assets
