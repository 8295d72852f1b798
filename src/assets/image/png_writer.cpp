#include "assets/image/png_writer.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "assets/image/png_chunks.h"
#include "base/check.h"
#include "base/file.h"

namespace steadylight::assets {
namespace {

bool is_opaque(const PixelView& picture) {
  std::vector<std::uint32_t> spare;
  for (int y = 0; y < picture.height; ++y) {
    const auto row = argb_row(picture, y, spare);
    std::uint32_t common = kOpaque;
    for (const std::uint32_t pixel : row) common &= pixel;
    if (common != kOpaque) return false;
  }
  return true;
}

PixelRect changed_area(const PixelView& frame, const Pixmap& shown) {
  const auto is_same = [](std::uint32_t now, std::uint32_t before) {
    return (now | kOpaque) == before;
  };
  PixelRect area{frame.width, frame.height, 0, 0};
  std::vector<std::uint32_t> spare;
  for (int y = 0; y < frame.height; ++y) {
    const auto row = argb_row(frame, y, spare);
    const std::span before(&shown.pixels[y * row.size()], row.size());
    const int left =
        std::mismatch(row.begin(), row.end(), before.begin(), is_same).first - row.begin();
    if (left == frame.width) continue;
    const int right =
        row.rend() - std::mismatch(row.rbegin(), row.rend(), before.rbegin(), is_same).first;
    area = {std::min(area.left, left), std::min(area.top, y), std::max(area.right, right), y + 1};
  }
  return area;
}

// Brings `shown` up to date, and returns what changed.
Pixmap take_changes(const PixelView& frame, PixelRect area, Pixmap& shown) {
  Pixmap changes(area.width(), area.height());
  std::vector<std::uint32_t> spare;
  for (int y = area.top; y < area.bottom; ++y) {
    const auto row = argb_row(frame, y, spare);
    for (int x = area.left; x < area.right; ++x) {
      const std::uint32_t pixel = row[x] | kOpaque;
      if (std::exchange(shown.at(x, y), pixel) != pixel)
        changes.at(x - area.left, y - area.top) = pixel;
    }
  }
  return changes;
}

// A fraction of seconds, as two 16-bit numbers. Rounding the ends keeps errors from adding up.
std::uint32_t frame_delay(Instant from, Instant until) {
  constexpr std::int64_t kMost = 0xffff;
  using std::chrono::milliseconds, std::chrono::round;
  std::int64_t count = (round<milliseconds>(until) - round<milliseconds>(from)).count();
  std::uint32_t per_second = 1000;
  for (; count > kMost && per_second > 1; per_second /= 10) count /= 10;
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(count, 0, kMost)) << 16 | per_second;
}

}  // namespace

std::string encode_png(PixelView picture, PngAlpha alpha) {
  SL_CHECK(picture.width > 0 && picture.height > 0);
  const bool has_alpha = alpha == PngAlpha::Keep && !is_opaque(picture);
  return png_start(picture.width, picture.height, has_alpha) +
         png_chunk("IDAT", png_image_data(picture, has_alpha)) + png_chunk("IEND", "");
}

Result<> write_png(const std::string& path, PixelView picture, PngAlpha alpha) {
  return write_file(path, encode_png(picture, alpha));
}

Result<AnimationWriter> AnimationWriter::create(const std::string& path, int width, int height) {
  SL_CHECK(width > 0 && height > 0);
  AnimationWriter writer;
  writer.path_ = path;
  writer.shown_ = Pixmap(width, height);
  writer.file_.reset(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!writer.file_) return fail_errno(path);
  SL_TRY(writer.write_at(0, writer.header()));
  return writer;
}

Result<> AnimationWriter::add(PixelView frame, Instant time) {
  SL_CHECK(frame.width == shown_.width && frame.height == shown_.height);
  const PixelRect area = changed_area(frame, shown_);
  if (area.empty()) return {};
  if (!pending_area_.empty()) SL_TRY(write_pending(time));
  pending_area_ = area;
  pending_ = take_changes(frame, area, shown_);
  pending_since_ = time;
  return {};
}

Result<> AnimationWriter::finish(Instant end) {
  if (pending_area_.empty()) return fail("{}: there was no frame to record", path_);
  SL_TRY(write_pending(end));
  SL_TRY(write_at(file_size_, png_chunk("IEND", "")));
  return write_at(0, header());
}

std::string AnimationWriter::header() const {
  constexpr std::uint32_t kLoopForever = 0;
  return png_start(shown_.width, shown_.height, true) +
         png_chunk("acTL", big_endian(frames_) + big_endian(kLoopForever));
}

Result<> AnimationWriter::write_pending(Instant until) {
  constexpr char kKeepAfterwards = 0, kDrawOver = 1;
  std::string control = big_endian(sequence_++);
  for (const int value : {pending_.width, pending_.height, pending_area_.left, pending_area_.top}) {
    control += big_endian(value);
  }
  control += big_endian(frame_delay(pending_since_, until));
  control += {kKeepAfterwards, kDrawOver};
  const std::string data = png_image_data(pending_.view(), true);
  const std::string image =
      frames_++ == 0 ? png_chunk("IDAT", data) : png_chunk("fdAT", big_endian(sequence_++) + data);
  return write_at(file_size_, png_chunk("fcTL", control) + image);
}

Result<> AnimationWriter::write_at(std::size_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(pwrite(file_.get(), bytes.data(), bytes.size(), offset));
    if (count < 0) return fail_errno(path_);
    bytes.remove_prefix(count);
    offset += count;
  }
  file_size_ = std::max(file_size_, offset);
  return {};
}

}  // namespace steadylight::assets
