#include <GLES3/gl3.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <thread>

#include "assets/image/image_cache.h"
#include "gles/pair.h"
#include "render/gles/context.h"
#include "scene_patches.h"
#include "support/paths.h"

namespace steadylight::test {
namespace {

using namespace displaylist;

Patch disc_at(float x) {
  return patch_of({Draw{Arc{{x, 4, x + 30, 34}}, Color{1, 0.5F, 0.2F, 0.8F}}});
}

Patch filled_with(const assets::SharedImage& image) {
  return patch_of({Draw{Rect{0, 0, 64, 48}, ImagePaint{image, {}, ImageEdge::Clamp}}});
}

TEST(Gles, DrawsTheBenchmarkDriveInFewCalls) {
  RendererPair pair(gles_settings(1920, 720, {0, 0, 0, 1}));
  std::vector<Patch> patches = record_patches(false);
  EXPECT_LE(pair.draw(patches[0]), 3);
  const render::GpuCounts first = pair.counts();
  for (std::size_t frame = 1; frame < patches.size(); ++frame) {
    Patch copy = patches[frame];
    pair.cpu.apply(copy);
    pair.gpu.apply(patches[frame]);
    if (frame % 8 != 0) continue;
    const render::GpuCounts before = pair.counts();
    pair.gpu.draw(pair.by_gpu.view(), 1);
    EXPECT_LE(pair.counts().draw_calls - before.draw_calls, 10) << frame;
    EXPECT_LT(pair.counts().uploaded_bytes - before.uploaded_bytes, first.uploaded_bytes) << frame;
  }
  EXPECT_LE(pair.draw({}), 3);
}

TEST(Gles, UploadsAnImageOnceAndNothingWhenIdle) {
  RendererPair pair(gles_settings(64, 48, {0, 0, 0, 1}));
  constexpr int kImageBytes = 200 * 200 * 4;
  pair.draw(filled_with(std::make_shared<const Pixmap>(200, 200)));
  const render::GpuCounts first = pair.counts();
  EXPECT_GT(first.uploaded_bytes, kImageBytes);
  pair.draw({});
  EXPECT_EQ(pair.counts().uploaded_bytes, first.uploaded_bytes);
  EXPECT_EQ(pair.counts().draw_calls, first.draw_calls);
  pair.draw({SetItem{ItemId{1}, Group{Transform::translate({3, 3})}}});
  EXPECT_GT(pair.counts().draw_calls, first.draw_calls);
  EXPECT_LT(pair.counts().uploaded_bytes - first.uploaded_bytes, kImageBytes / 10);
}

std::string ktx2_file(std::uint32_t format, const std::string& blocks) {
  std::array<std::uint32_t, 29> header{};
  header[0] = format;
  header[2] = header[3] = 256;
  header[9] = 104;   // The descriptor, which is blank.
  header[17] = 128;  // The level.
  header[19] = blocks.size();
  return "\xabKTX 20\xbb\r\n\x1a\n" + std::string(reinterpret_cast<char*>(header.data()), 116) +
         blocks;
}

TEST(Gles, TakesCompressedTexturesAsTheyAre) {
  constexpr std::uint32_t kEtc2Rgb = 147, kEtc2Rgba = 151, kAstc8x8 = 171;
  std::mt19937 engine(1);
  const auto noise = [&](std::size_t size) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(engine());
    return bytes;
  };
  std::string plain_astc_blocks;
  for (int i = 0; i < 32 * 32; ++i)
    plain_astc_blocks += "\xfc\xfd\xff\xff\xff\xff\xff\xff" + noise(8);
  RendererPair pair(gles_settings(64, 48));
  for (const auto& [format, blocks] : {std::pair{kEtc2Rgb, noise(64 * 64 * 8)},
                                       {kEtc2Rgba, noise(64 * 64 * 16)},
                                       {kAstc8x8, plain_astc_blocks}}) {
    const std::int64_t before = pair.counts().uploaded_bytes;
    const auto image = assets::ImageCache().get("image", [file = ktx2_file(format, blocks)] {
      return assets::EncodedImage{"image", file};
    });
    EXPECT_LE(pair.draw(filled_with(image.value())), 2) << format;
    EXPECT_NEAR(pair.counts().uploaded_bytes - before, blocks.size(), 2000) << format;
  }
}

TEST(Gles, KeepsItsProgramsAndSurvivesADamagedCache) {
  const ScratchFolder folder;
  render::RendererSettings settings = gles_settings(64, 48);
  settings.gpu.cache_folder = folder.path("cache");
  const auto compiled = [&] {
    RendererPair pair(settings);
    EXPECT_LE(pair.draw(disc_at(3)), 1);
    return pair.counts().compiled_programs;
  };
  EXPECT_EQ(compiled(), 3);
  if (!std::filesystem::exists(folder.path("cache"))) GTEST_SKIP() << "the driver has no binaries";
  EXPECT_EQ(compiled(), 0);
  std::filesystem::resize_file(*std::filesystem::directory_iterator(folder.path("cache")), 100);
  EXPECT_EQ(compiled(), 1);
}

TEST(Gles, DrawsIntoTheCallersFramebuffer) {
  const render::Context callers = render::Context::open("").value();
  GLuint storage = 0;
  GLuint framebuffer = 0;
  glGenRenderbuffers(1, &storage);
  glBindRenderbuffer(GL_RENDERBUFFER, storage);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 64, 48);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
  render::RendererSettings settings = gles_settings(64, 48);
  settings.gpu.in_current_context = true;
  render::Renderer renderer = render::Renderer::create(settings).value();
  for (const int frame : {0, 1}) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    Patch patch = disc_at(static_cast<float>(20 * frame));
    const Pixmap expected = draw_patch(patch, {64, 48});
    renderer.apply(patch);
    ASSERT_TRUE(renderer.draw({.name = framebuffer, .age = frame}));
    Pixmap drawn(64, 48);
    for (int y = 0; y < 48; ++y)
      glReadPixels(0, 47 - y, 64, 1, GL_RGBA, GL_UNSIGNED_BYTE, &drawn.at(0, y));
    for (std::uint32_t& pixel : drawn.pixels) pixel = std::rotr(__builtin_bswap32(pixel), 8);
    EXPECT_LE(levels_apart(drawn, expected), 1);
  }
}

TEST(Gles, KeepsBuffersOfAnyAgeAndLayoutUpToDate) {
  for (const auto& [kind, samples] : {std::pair{PixelLayout::Argb8888, 0},
                                      {PixelLayout::Rgb565, 0},
                                      {PixelLayout::Argb8888, 4}}) {
    const PixelLayout layout = kind;
    render::RendererSettings settings = gles_settings(61, 47);
    settings.gpu.samples = samples;
    RendererPair pair(settings);
    std::vector<Pixmap> buffers(3, Pixmap(64, 47));
    const auto view = [&](Pixmap& buffer) {
      return PixelView{buffer.view().data, 61, 47, 64 * 4, layout};
    };
    for (int frame = 0; frame < 7; ++frame) {
      Patch patch = disc_at(static_cast<float>(frame * 7));
      Patch copy = patch;
      pair.gpu.apply(patch);
      pair.gpu.draw(view(buffers[frame % 3]), frame < 3 ? 0 : 3);
      Pixmap expected(64, 47);
      pair.cpu.apply(copy);
      pair.cpu.draw(view(expected), 0);
      EXPECT_TRUE(buffers[frame % 3] == expected) << frame;
    }
    EXPECT_GT(pair.counts().read_back_bytes, 0);
  }
}

TEST(Auto, HandsOverToTheGpuWithNoVisibleChange) {
  render::RendererSettings settings{render::RendererKind::Auto, 64, 48};
  settings.auto_accepts_software = true;
  RendererPair pair(settings);
  Patch patch = patch_of({Draw{Arc{{4, 4, 40, 40}}, Color{0, 1, 0, 1}}}, {.blur_sigma = 2});
  EXPECT_LE(pair.draw(patch), 1);
  for (int tries = 0; tries < 3000 && !pair.gpu.gpu_counts(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    EXPECT_LE(pair.draw({}), 1);
  }
  EXPECT_GT(pair.counts().read_back_bytes, 64 * 48);
}

TEST(Auto, TurnsDownASoftwareDriver) {
  if (!render::Context::open("").value().is_software()) GTEST_SKIP() << "this machine has a GPU";
  render::RendererSettings settings = gles_settings(64, 48);
  settings.gpu.accepts_software = false;
  EXPECT_NE(render::Renderer::create(settings).error().message.find("software driver"),
            std::string::npos);
}

TEST(Auto, TheCpuDrawsTheFrameAtWhichTheGpuFails) {
  const int too_wide = render::Context::open("").value().max_texture_side() + 1;
  RendererPair pair(gles_settings(64, 48));
  pair.draw(patch_of({Draw{Rect{4, 4, 40, 40}, Color{0, 1, 0, 1}}}, {.blur_sigma = 2}));
  ASSERT_TRUE(pair.gpu.gpu_counts());
  Pixmap image(too_wide, 1);
  image.pixels[3] = 0xff00ff00;
  EXPECT_EQ(pair.draw(filled_with(std::make_shared<const Pixmap>(image))), 0);
  EXPECT_FALSE(pair.gpu.gpu_counts());
  EXPECT_EQ(pair.by_gpu.at(3, 20), 0xff00ff00);
}

}  // namespace
}  // namespace steadylight::test
