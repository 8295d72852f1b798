// The GLES renderer on what poses as a hardware driver.
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <random>
#include <thread>

#include "displaylist/video_frame.h"
#include "fake_gpu/driver/fake_gpu.h"
#include "gles/pair.h"
#include "support/expectations.h"
#include "support/paths.h"

namespace steadylight::test {
namespace {

using namespace displaylist;
using namespace std::chrono_literals;

constexpr int kWide = 64;
constexpr int kHigh = 48;

/// What the fake takes for a dma-buf.
struct SharedFile {
  explicit SharedFile(std::size_t size, OwnedFd existing = {})
      : fd(existing ? std::move(existing) : OwnedFd(memfd_create("buffer", MFD_CLOEXEC))) {
    if (lseek(fd.get(), 0, SEEK_END) == 0) {
      EXPECT_EQ(ftruncate(fd.get(), size), 0);
    }
    void* address = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd.get(), 0);
    bytes.reset(static_cast<std::byte*>(address), [size](void* at) { munmap(at, size); });
  }
  Pixmap picture(std::size_t stride = kWide * 4, bool bottom_up = false) const {
    Pixmap copy(kWide, kHigh);
    for (int y = 0; y < kHigh; ++y)
      std::memcpy(&copy.at(0, bottom_up ? kHigh - 1 - y : y), bytes.get() + y * stride, kWide * 4);
    return copy;
  }

  OwnedFd fd;
  std::shared_ptr<std::byte> bytes;
};

class FakeGpu : public testing::Test {
 protected:
  FakeGpu() {
    tell("");
    settings.gpu.device = "/dev/null";
    settings.gpu.patience = 1min;
  }
  void tell(const std::string& words) {
    setenv("FAKE_GPU", folder.write("words", words).c_str(), 1);
  }

  void start() {
    settings.kind = render::RendererKind::Cpu;
    pair.reset();
    pair.emplace(settings);
    must(pair->gpu.start_gpu(render::RendererKind::Gles, &in_driver));
    frame = 0;
  }
  /// Moves a disc, and has the CPU draw the picture to expect.
  void advance() {
    const auto x = static_cast<float>(5 * frame++);
    Patch patch = patch_of({Draw{Arc{{x, 4, x + 30, 34}}, Color{1, 0.5F, 0.2F, 0.8F}}});
    Patch copy = patch;
    pair->cpu.apply(copy);
    pair->gpu.apply(patch);
    pair->cpu.draw(pair->by_cpu.view(), 0);
  }
  /// Draws the next frame into two buffers by turns.
  testing::AssertionResult draws_right() {
    const SharedFile& buffer = buffers[frame % 2];
    const int age = frame < 2 ? 0 : 2;
    advance();
    const Result<> drawn =
        pair->gpu.draw({buffer.bytes.get(), kWide, kHigh, kWide * 4}, age, buffer.fd.get());
    if (!drawn) return testing::AssertionFailure() << drawn.error().message;
    const int apart = levels_apart(buffer.picture(), pair->by_cpu);
    return testing::AssertionResult(apart <= 1) << apart << " levels apart in frame " << frame;
  }

  ScratchFolder folder;
  render::RendererSettings settings = gles_settings(kWide, kHigh, {0, 0, 0.3F, 1});
  std::atomic<bool> in_driver = false;
  std::array<SharedFile, 2> buffers{SharedFile(kWide * kHigh * 4), SharedFile(kWide* kHigh * 4)};
  std::optional<RendererPair> pair;
  int frame = 0;
};

TEST_F(FakeGpu, P28_AFrameIsInItsBufferWhenDrawReturns) {
  for (const char* words : {"slow", "no_native_fences", "no_surfaceless"}) {
    tell(words);
    start();
    for (int i = 0; i < 4; ++i) EXPECT_TRUE(draws_right()) << words;
    EXPECT_EQ(pair->counts().imported_buffers, 2);
    EXPECT_EQ(pair->counts().read_back_bytes, 0);
    EXPECT_FALSE(in_driver);
  }
}

TEST_F(FakeGpu, P26_TheDrawBufferIsResolvedAndCopiedOnTheGpu) {
  for (const int samples : {1, 4}) {
    settings.gpu.samples = samples;
    start();
    for (int i = 0; i < 5; ++i) EXPECT_TRUE(draws_right()) << samples;
    EXPECT_EQ(pair->counts().read_back_bytes, 0);
  }
}

TEST_F(FakeGpu, ABufferThatTheGpuRefusesGetsCopies) {
  tell("no_import");
  start();
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(draws_right());
  EXPECT_GT(pair->counts().read_back_bytes, 0);
}

TEST_F(FakeGpu, TheCpuDrawsTheFrameThatAResetOrAnErrorSpoilt) {
  for (const char* words : {"slow reset", "slow out_of_memory", "no_import reset"}) {
    tell(std::string(words).substr(0, std::string(words).find(' ')));
    start();
    for (int i = 0; i < 2; ++i) EXPECT_TRUE(draws_right());
    tell(words);
    EXPECT_TRUE(draws_right()) << words;
    EXPECT_FALSE(pair->gpu.gpu_counts()) << words;
    std::this_thread::sleep_for(60ms);
    EXPECT_LE(levels_apart(buffers[0].picture(), pair->by_cpu), 1) << "a late write: " << words;
    EXPECT_TRUE(draws_right()) << words;
    EXPECT_FALSE(in_driver);
  }
}

TEST_F(FakeGpu, AStuckGpuTakesItsBufferWithIt) {
  settings.gpu.patience = 10ms;
  for (const std::string driver : {"", "no_native_fences"}) {
    tell(driver);
    start();
    tell(driver + " stuck");
    EXPECT_THAT(draws_right().message(), testing::HasSubstr("took the screen's buffer"));
    EXPECT_TRUE(in_driver);
    EXPECT_TRUE(draws_right()) << "the CPU draws into another";
  }
}

TEST_F(FakeGpu, AGpuThatIsStuckOffScreenSpoilsNothing) {
  settings.gpu.patience = 10ms;
  tell("no_import stuck");
  start();
  EXPECT_TRUE(draws_right());
  EXPECT_FALSE(pair->gpu.gpu_counts());
}

TEST_F(FakeGpu, ASyncFileIsWaitedForAndItsErrorIsHeeded) {
  if (std::getenv("KMS_VM") == nullptr) GTEST_SKIP() << "only in tools/kms-vm";
  setenv("GALLIUM_DRIVER", "softpipe", 1);  // It only interprets, which is sooner there.
  tell("slow");
  start();
  EXPECT_TRUE(draws_right());
  ASSERT_TRUE(pair->gpu.gpu_counts());
  tell("slow fence_error");
  EXPECT_TRUE(draws_right());
  EXPECT_FALSE(pair->gpu.gpu_counts());
}

TEST_F(FakeGpu, DrawsIntoTiledBuffersOfAModifierThatTheDisplayHasToo) {
  start();
  render::TiledBuffer buffer = pair->gpu.make_tiled_buffer({{7, kFakeTiling}}).value();
  EXPECT_EQ(buffer.tiling.modifier, kFakeTiling);
  const SharedFile memory(buffer.tiling.offsets[1], must(buffer.fd.duplicate()));
  for (const int age : {0, 1}) {
    advance();
    must(pair->gpu.draw(buffer, age));
    EXPECT_LE(levels_apart(memory.picture(buffer.tiling.strides[0], true), pair->by_cpu), 1);
  }
  tell("reset");
  advance();
  EXPECT_FALSE(pair->gpu.draw(buffer, 1));
  EXPECT_TRUE(in_driver);
  EXPECT_FALSE(pair->gpu.make_tiled_buffer({{kFakeTiling}}));
}

TEST_F(FakeGpu, StaysLinearWithNoModifierThatItCanDrawInto) {
  for (const auto& [words, modifier] : {std::pair<const char*, std::uint64_t>{"", 7},
                                        {"external_only", kFakeTiling},
                                        {"no_import", kFakeTiling}}) {
    tell(words);
    start();
    EXPECT_FALSE(pair->gpu.make_tiled_buffer({&modifier, 1})) << words;
    EXPECT_TRUE(draws_right());
    EXPECT_TRUE(pair->gpu.gpu_counts());
  }
}

TEST_F(FakeGpu, P32_SamplesAProducersDmaBufInPlaceOrElseUploadsIt) {
  constexpr int kSize = 256 * 45;
  std::mt19937 engine(1);
  start();
  for (const int stride : {256, 168}) {
    for (const VideoFormat format : {VideoFormat::Xrgb8888, VideoFormat::Nv12, VideoFormat::Yuyv}) {
      const SharedFile memory(kSize);
      const VideoFrame video{format,      {},           false,          40, 30, stride,
                             stride * 30, memory.bytes, memory.fd.get()};
      const render::GpuCounts before = pair->counts();
      for (int i = 0; i < 2; ++i) {
        std::generate_n(memory.bytes.get(), kSize, [&] { return std::byte(engine()); });
        const ImagePaint paint{std::make_shared<const Pixmap>(1, 1), Transform::scale(kWide, kHigh),
                               ImageEdge::Clamp, 1, std::make_shared<const VideoFrame>(video)};
        EXPECT_LE(pair->draw(patch_of({Draw{Rect{0, 0, kWide, kHigh}, paint}})), 3);
      }
      const bool aligned = stride == 256;
      EXPECT_EQ(pair->counts().imported_buffers - before.imported_buffers, aligned ? 1 : 0);
      EXPECT_EQ(pair->counts().uploaded_bytes - before.uploaded_bytes < 40 * 30 * 3, aligned);
    }
  }
}

TEST_F(FakeGpu, AutoTakesAHardwareDriverButNoneBelowGles3) {
  settings.kind = render::RendererKind::Auto;
  pair.emplace(settings);
  for (int tries = 0; tries < 6000 && !pair->gpu.gpu_counts(); ++tries, frame %= 2) {
    std::this_thread::sleep_for(20ms);
    EXPECT_TRUE(draws_right());
  }
  EXPECT_TRUE(pair->gpu.gpu_counts());
  pair.reset();
  tell("es2");
  settings.kind = render::RendererKind::Gles;
  EXPECT_TRUE(fails_with(render::Renderer::create(settings), "not OpenGL ES 3.0"));
}

}  // namespace
}  // namespace steadylight::test
