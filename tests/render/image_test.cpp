// Images and video take one of several ways through the kernels. Each must give the bilinear mix.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "displaylist/video_frame.h"
#include "render/drawing.h"
#include "render/shader.h"

namespace steadylight::render {
namespace {

using namespace displaylist;

constexpr int kSampledWidth = 90;
constexpr int kSampledHeight = 22;
using Levels = std::array<double, 3>;

VideoFrame noise_frame(VideoFormat format, std::mt19937& engine) {
  VideoFrame frame{.format = format,
                   .width = 1 + static_cast<int>(engine() % (engine() % 4 == 0 ? 6 : 90)),
                   .height = 1 + static_cast<int>(engine() % 30)};
  const int pixel_bytes = format == VideoFormat::Nv12 ? 1 : format == VideoFormat::Yuyv ? 2 : 4;
  frame.stride = (frame.width * pixel_bytes + 3) / 4 * 4;
  frame.chroma_offset = frame.stride * frame.height;
  const int chroma_rows = format == VideoFormat::Nv12 ? (frame.height + 1) / 2 : 0;
  const auto bytes =
      std::make_shared<std::vector<std::uint8_t>>(frame.stride * (frame.height + chroma_rows));
  std::ranges::generate(*bytes, std::ref(engine));
  frame.memory = {bytes, reinterpret_cast<const std::byte*>(bytes->data())};
  return frame;
}

/// Red, green and blue, or Y, U and V.
Levels texel_of(const VideoFrame& frame, int x, int y) {
  const auto byte = [&](int row, int offset) {
    return static_cast<double>(frame.memory.get()[row * frame.stride + offset]);
  };
  const int pair = x & ~1;
  if (frame.format == VideoFormat::Nv12)
    return {byte(y, x), byte(frame.height + y / 2, pair), byte(frame.height + y / 2, pair + 1)};
  if (frame.format == VideoFormat::Yuyv)
    return {byte(y, 2 * x), byte(y, 2 * pair + 1), byte(y, 2 * pair + 3)};
  return {byte(y, 4 * x + 2), byte(y, 4 * x + 1), byte(y, 4 * x)};
}

Levels bilinear_color(const VideoFrame& frame, Point at, bool repeats) {
  const auto within = [&](double place, int size) {
    const int whole = static_cast<int>(place);
    return repeats ? (whole % size + size) % size : std::clamp(whole, 0, size - 1);
  };
  Levels sum{};
  for (const double x : {std::floor(at.x - 0.5), std::floor(at.x + 0.5)}) {
    for (const double y : {std::floor(at.y - 0.5), std::floor(at.y + 0.5)}) {
      const double share = (1 - std::abs(at.x - 0.5 - x)) * (1 - std::abs(at.y - 0.5 - y));
      const Levels texel = texel_of(frame, within(x, frame.width), within(y, frame.height));
      for (int i = 0; i < 3; ++i) sum[i] += share * texel[i];
    }
  }
  if (!frame.is_yuv()) return sum;
  const YuvToRgb yuv(frame);
  const double luma = (sum[0] - yuv.black) * yuv.luma_gain;
  const double u = sum[1] - 128;
  const double v = sum[2] - 128;
  return {luma + v * yuv.red_per_v, luma + u * yuv.green_per_u + v * yuv.green_per_v,
          luma + u * yuv.blue_per_u};
}

double worst_sampling_error(const Pixmap& picture, const VideoFrame& frame,
                            const Transform& placement, bool repeats) {
  const Transform to_frame = placement.inverse().value();
  double worst = 0;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const Point centre{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      const Levels wanted = bilinear_color(frame, to_frame.map(centre), repeats);
      for (int i = 0; i < 3; ++i) {
        const double level = picture.at(x, y) >> (16 - 8 * i) & 0xff;
        worst = std::max(worst, std::abs(level - std::clamp(wanted[i], 0., 255.)));
      }
    }
  }
  return worst;
}

Transform random_placement(std::mt19937& engine) {
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(engine);
  };
  const auto zoom = [&] { return std::exp(between(-1.8F, 1.8F)) * (engine() % 4 == 0 ? -1.F : 1); };
  const Point place{between(-20, 70), between(-10, 20)};
  const auto kind = engine() % 8;
  if (kind == 0) return Transform::translate({std::floor(place.x), std::floor(place.y)});
  Transform placement = Transform::translate(place);
  if (kind <= 2) placement = placement * Transform::rotate(between(0, 360));
  if (kind == 1) placement = Transform{.px = 0.002F} * placement;
  return placement * Transform::scale(zoom(), zoom());
}

TEST(Sampling, IsBilinearAndTheSameOnEachInstructionSet) {
  for (std::uint32_t seed = 0; seed < 900; ++seed) {
    std::mt19937 engine(seed);
    const std::array formats{VideoFormat::Xrgb8888, VideoFormat::Nv12, VideoFormat::Yuyv};
    const auto frame = std::make_shared<const VideoFrame>(noise_frame(formats[seed % 3], engine));
    const Transform placement = random_placement(engine);
    const bool repeats = engine() % 3 == 0;
    const Patch patch = test::patch_of(
        {Draw{Rect{0, 0, kSampledWidth, kSampledHeight},
              ImagePaint{std::make_shared<const Pixmap>(frame->width, frame->height), placement,
                         repeats ? ImageEdge::Repeat : ImageEdge::Clamp, 1, frame}}});
    const Pixmap picture = test::draw_patch(patch, {kSampledWidth, kSampledHeight});
    // Y, U and V are rounded before gains of 1.2 and 2 apply.
    ASSERT_LE(worst_sampling_error(picture, *frame, placement, repeats),
              frame->is_yuv() ? 3.8 : 1.1)
        << "seed " << seed;
    for (const InstructionSet set : instruction_sets())
      ASSERT_TRUE(test::draw_patch(patch, {kSampledWidth, kSampledHeight, {}, 1, set}) == picture)
          << name_of(set) << ", seed " << seed;
  }
}

}  // namespace
}  // namespace steadylight::render
