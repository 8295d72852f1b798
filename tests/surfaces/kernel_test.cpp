// These need tools/kms-vm with vkms. The GL driver there is Mesa's software one.
#include <fcntl.h>

#include "displaylist/video_frame.h"
#include "gles/pair.h"
#include "steadylight/buffers/heap.h"
#include "steadylight/present/output.h"
#include "steadylight/present/swap_chain.h"
#include "surfaces/surface_app.h"

namespace steadylight::test {
namespace {

using namespace displaylist;

constexpr const char* kCard = "/dev/dri/card0";
constexpr const char* kSmallMode = "128x96@60 custom";

class SurfaceKernel : public testing::Test {
  void SetUp() override {
    if (std::getenv("KMS_VM") == nullptr) GTEST_SKIP() << "only in tools/kms-vm";
    // On an emulated processor, llvmpipe takes minutes to compile. This one only interprets.
    setenv("GALLIUM_DRIVER", "softpipe", 1);
  }
};

/// It needs virtio, and changes which drivers are loaded.
using OddKernel = SurfaceKernel;

/// A frame in a dma-buf of the card, which is the one kind that the software driver can import.
std::shared_ptr<VideoFrame> frame_on_card(const char* card, VideoFormat format,
                                          std::shared_ptr<const buffers::Mapping>& mapping) {
  const auto heap = buffers::make_dumb_heap(OwnedFd(open(card, O_RDWR | O_CLOEXEC)));
  const buffers::Settings settings{
      .count = 1,
      .size = 64 * 64 * 4,
      .image = buffers::ImageSettings{.format = buffers::Format::Xbgr8888,
                                      .width = 64,
                                      .height = 64,
                                      .stride = 256,
                                      .planes = {{0, 256}}}};
  const auto pool = std::make_shared<buffers::HeapAllocation>(
      buffers::allocate_buffers(*heap, settings, "frame").value());
  mapping = std::make_shared<buffers::Mapping>(buffers::Mapping::map(pool->buffers[0]).value());
  return std::make_shared<VideoFrame>(VideoFrame{.format = format,
                                                 .width = 64,
                                                 .height = 32,
                                                 .stride = 256,
                                                 .chroma_offset = 32 * 256,
                                                 .memory = {pool, mapping->bytes().data()},
                                                 .dma_buf = pool->buffers[0].fd.get()});
}

/// Shows a frame of each format on the first card, drawn by the driver of `gpu`.
render::GpuCounts show_through_gles(const char* gpu, int samples) {
  const auto output =
      present::open_output({.kind = present::OutputKind::Kms, .displays = {{.mode = kSmallMode}}})
          .value();
  present::Display& display = output->display(0);
  present::SwapChain chain = present::SwapChain::create(display).value();
  render::RendererSettings settings =
      gles_settings(display.mode().width, display.mode().height, {0, 0, 0.2F, 1});
  settings.gpu.device = gpu;
  settings.gpu.samples = samples;
  RendererPair pair(settings);
  std::shared_ptr<const buffers::Mapping> mapping;
  int frame = 0;
  for (const VideoFormat format : {VideoFormat::Xbgr8888, VideoFormat::Nv12, VideoFormat::Yuyv}) {
    const std::shared_ptr<VideoFrame> video = frame_on_card(gpu, format, mapping);
    std::ranges::generate(mapping->bytes(),
                          [next = 0]() mutable { return std::byte(next++ % 251); });
    const ImagePaint paint{std::make_shared<const Pixmap>(1, 1), Transform::scale(60, 60),
                           ImageEdge::Clamp, 1, video};
    Patch patch =
        patch_of({Draw{Rect{0, 0, 60, 60}, paint},
                  Draw{Arc{{30, 30, 90, 90}, 0, 90.F * ++frame, 0.7F}, Color{1, 0.5F, 0, 1}}});
    Patch copy = patch;
    pair.cpu.apply(copy);
    pair.gpu.apply(patch);
    const present::BackBuffer buffer = chain.acquire().value();
    EXPECT_TRUE(pair.gpu.draw(buffer.pixels, buffer.age, buffer.fd));
    EXPECT_TRUE(chain.present({.buffer = buffer.index}));
    EXPECT_TRUE(chain.wait_until_waiting(0));
    pair.cpu.draw(pair.by_cpu.view(), 0);
    EXPECT_LE(levels_apart(display.screenshot(), pair.by_cpu), 3) << frame;
  }
  return pair.counts();
}

/// The guest's modules are in the root of its first process.
void in_guest_root(const std::string& script) {
  const Outcome outcome =
      Process({"/usr/sbin/chroot", "/proc/1/root", "/bin/sh", "-c", script}).wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(SurfaceKernel, GlesDrawsThroughGbmIntoTheScreensBuffersAndReadsDmaBufsInPlace) {
  for (const int samples : {0, 4}) {
    const render::GpuCounts counts = show_through_gles(kCard, samples);
    EXPECT_EQ(counts.imported_buffers, 2 + 3);
    EXPECT_EQ(counts.read_back_bytes, 0);
  }
}

TEST_F(OddKernel, TheGpuAndTheDisplayAreTwoDevices) {
  in_guest_root("modprobe vkms");
  const render::GpuCounts counts = show_through_gles("/dev/dri/card1", 0);
  // A software driver cannot reach another device's memory, so it copies to the screen.
  EXPECT_EQ(counts.imported_buffers, 3);
  EXPECT_GT(counts.read_back_bytes, 0);
}

void expect_vivid_on_screen(const char* renderer, const std::string& more_toml,
                            bool copied = false) {
  const SurfaceApp app({{"#camera", 0}},
                       "[[surface]]\nnode = '#camera'\ncamera = '/dev/video0'\nfit = 'stretch'\n"
                       "timeout_ms = 60000\n" +
                           more_toml);
  const Outcome outcome =
      Process(app.command(2, {"--output", "kms", "--mode", kSmallMode, "--renderer", renderer}))
          .wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err.find("copied") != std::string::npos, copied) << outcome.err;
  // Its default pattern is the 75% colour bars. The square design is centred on the screen.
  const Pixmap screen = app.last_frame();
  const int left = (screen.width - screen.height) / 2;
  int bar = 0;
  for (const std::uint32_t color :
       {0xbfbfbf, 0xbfbf00, 0x00bfbf, 0x00bf00, 0xbf00bf, 0xbf0000, 0x0000bf, 0}) {
    const int x = left + screen.height * (2 * bar++ + 1) / 16;
    EXPECT_TRUE(is_near(screen.at(x, screen.height * 3 / 4), color, 3));
  }
}

TEST_F(SurfaceKernel, TheVividCameraCapturesIntoDmaBufsAndShowsThroughGles) {
  setenv("STEADYLIGHT_GPU", kCard, 1);
  expect_vivid_on_screen("gles", "");
}

TEST_F(SurfaceKernel, TheVividCameraCapturesIntoMemfdsAndShowsThroughTheCpu) {
  expect_vivid_on_screen("cpu", "[buffers]\nsocket = 'buffers'\n");
}

TEST_F(OddKernel, ACameraThatNeedsContiguousMemoryIsCopied) {
  in_guest_root("rmmod vivid && modprobe vivid allocators=1");
  expect_vivid_on_screen("cpu", "", true);
}

}  // namespace
}  // namespace steadylight::test
