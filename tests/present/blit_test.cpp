#include "present/chain/blit.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace steadylight::present {
namespace {

template <typename Pixel>
void expect_turned_copies(PixelLayout layout) {
  std::mt19937 engine(1);
  const auto below = [&](int limit) { return static_cast<int>(engine() % limit); };
  for (int round = 0; round < 200; ++round) {
    const auto rotation = static_cast<Rotation>(round % 4 * 90);
    const int width = 1 + below(150);
    const int height = 1 + below(150);
    const PixelRect whole = turned({0, 0, width, height}, width, height, rotation);
    std::vector<Pixel> source((width + 3) * height);
    std::iota(source.begin(), source.end(), 1);
    PixelRect rect{below(width), below(height)};
    rect.right = rect.left + 1 + below(width - rect.left);
    rect.bottom = rect.top + 1 + below(height - rect.top);
    std::vector<Pixel> wanted((whole.right + 1) * whole.bottom);
    std::vector<Pixel> target = wanted;
    for (int y = rect.top; y < rect.bottom; ++y) {
      for (int x = rect.left; x < rect.right; ++x) {
        const PixelRect to = turned({x, y, x + 1, y + 1}, width, height, rotation);
        wanted[to.top * (whole.right + 1) + to.left] = source[y * (width + 3) + x];
      }
    }
    const auto view = [&](std::vector<Pixel>& pixels, int columns, int rows) {
      return PixelView{reinterpret_cast<std::byte*>(pixels.data()), columns, rows,
                       pixels.size() / rows * sizeof(Pixel), layout};
    };
    blit(view(source, width, height), rotation, view(target, whole.right, whole.bottom),
         turned(rect, width, height, rotation));
    ASSERT_TRUE(target == wanted) << "round " << round;
  }
}

TEST(Blit, TurnsAnyAreaAndTouchesNothingElse) {
  expect_turned_copies<std::uint32_t>(PixelLayout::Argb8888);
  expect_turned_copies<std::uint16_t>(PixelLayout::Rgb565);
}

}  // namespace
}  // namespace steadylight::present
