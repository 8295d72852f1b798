#include "render/image_levels.h"

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

namespace steadylight::render {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::Full128<std::uint32_t> kFourPixels;
constexpr int kQuadPixels = 4;

/// The means of four squares, from eight pixels of each of two rows.
hn::Vec128<std::uint32_t> means_of_squares(const std::uint32_t* upper, const std::uint32_t* lower) {
  const auto low_bytes = hn::Set(kFourPixels, 0x00ff00ff);
  auto red_blue = hn::Set(kFourPixels, 0x00020002);
  auto alpha_green = red_blue;
  for (const std::uint32_t* row : {upper, lower}) {
    const auto left = hn::LoadU(kFourPixels, row);
    const auto right = hn::LoadU(kFourPixels, row + kQuadPixels);
    const auto even = hn::ConcatEven(kFourPixels, right, left);
    const auto odd = hn::ConcatOdd(kFourPixels, right, left);
    red_blue += (even & low_bytes) + (odd & low_bytes);
    alpha_green += (hn::ShiftRight<8>(even) & low_bytes) + (hn::ShiftRight<8>(odd) & low_bytes);
  }
  return (hn::ShiftRight<2>(red_blue) & low_bytes) |
         hn::AndNot(low_bytes, hn::ShiftLeft<6>(alpha_green));
}

/// An odd last row or column counts twice.
Pixmap halved_once(const Pixmap& image) {
  Pixmap half((image.width + 1) / 2, (image.height + 1) / 2);
  const std::size_t width = image.width;
  for (int y = 0; y < half.height; ++y) {
    const std::uint32_t* const upper = &image.pixels[2 * y * width];
    const std::uint32_t* const lower = 2 * y + 1 < image.height ? upper + width : upper;
    int x = 0;
    for (; 2 * (x + kQuadPixels) <= image.width; x += kQuadPixels)
      hn::StoreU(means_of_squares(upper + 2 * x, lower + 2 * x), kFourPixels, &half.at(x, y));
    if (x == half.width) continue;
    std::array<std::array<std::uint32_t, 2 * kQuadPixels>, 2> rest{};
    for (int i = 0; i < 2 * kQuadPixels; ++i) {
      rest[0][i] = upper[std::min(2 * x + i, image.width - 1)];
      rest[1][i] = lower[std::min(2 * x + i, image.width - 1)];
    }
    hn::StoreU(means_of_squares(rest[0].data(), rest[1].data()), kFourPixels, rest[0].data());
    std::copy_n(rest[0].begin(), half.width - x, &half.at(x, y));
  }
  return half;
}

/// Knows the reduced images that are in use, and owns none.
class ImageLevels {
 public:
  std::shared_ptr<const Pixmap> find_or_make(const std::shared_ptr<const Pixmap>& image,
                                             int halvings) {
    if (halvings == 0) return image;
    const Level& known = levels_[{image.get(), halvings}];
    if (auto reduced = known.reduced.lock(); reduced && known.whole.lock() == image) return reduced;
    auto made = std::make_shared<const Pixmap>(halved_once(*find_or_make(image, halvings - 1)));
    if (levels_.size() > 2 * in_use_) {
      std::erase_if(levels_, [](const auto& entry) { return entry.second.reduced.expired(); });
      in_use_ = levels_.size();
    }
    levels_[{image.get(), halvings}] = {image, made};
    return made;
  }

 private:
  struct Level {
    std::weak_ptr<const Pixmap> whole;
    std::weak_ptr<const Pixmap> reduced;
  };

  std::map<std::pair<const Pixmap*, int>, Level> levels_;
  std::size_t in_use_ = 0;
};

}  // namespace

std::shared_ptr<const Pixmap> halved(const std::shared_ptr<const Pixmap>& image, int halvings) {
  static std::mutex mutex;
  static ImageLevels levels;
  const std::scoped_lock lock(mutex);
  return levels.find_or_make(image, halvings);
}

bool is_opaque(const Pixmap& image) {
  constexpr std::uint32_t kOpaque = 0xff000000;
  constexpr int kBlock = 64;
  const std::uint32_t* pixel = image.pixels.data();
  const std::uint32_t* const end = pixel + image.pixels.size();
  for (; end - pixel >= kBlock; pixel += kBlock) {
    std::uint32_t all = kOpaque;
    for (int i = 0; i < kBlock; ++i) all &= pixel[i];
    if (all != kOpaque) return false;
  }
  return std::all_of(pixel, end, [](std::uint32_t last) { return last >= kOpaque; });
}

}  // namespace steadylight::render
