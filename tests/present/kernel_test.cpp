// On a real kernel, under tools/kms-vm. What is scanned out is read from outside our own code: from
// vkms's CRC, or from QEMU's screen.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>

#include "assets/image/decode.h"
#include "base/file.h"
#include "base/matching_paths.h"
#include "demo_runs.h"
#include "present/kms/route.h"
#include "rig.h"

namespace steadylight::present {
namespace {

using testing::HasSubstr;

constexpr const char* kGuestCard = "/dev/dri/card0";

/// vkms takes the CRC-32, with no inversion, of 16-bit alpha, red, green and blue.
std::uint32_t vkms_crc_of(const Pixmap& picture) {
  std::array<std::uint32_t, 256> steps{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    steps[byte] = byte;
    for (int bit = 0; bit < 8; ++bit)
      steps[byte] = steps[byte] >> 1 ^ (steps[byte] & 1) * 0xedb88320;
  }
  const std::uint32_t* table = steps.data();
  std::uint32_t crc = 0;
  for (const std::uint32_t pixel : picture.pixels) {
    for (int half = 0; half < 8; ++half) {
      crc = crc >> 8 ^ table[(crc ^ pixel >> (24 - half / 2 * 8)) & 0xff];
    }
  }
  return crc;
}

std::uint32_t scanned_crc() {
  const std::string folder = matching_paths("/sys/kernel/debug/dri/0/crtc-0/crc").at(0);
  must(write_file(folder + "/control", "auto"));
  std::ifstream lines(folder + "/data");
  std::uint32_t sequence = 0;
  std::uint32_t crc = 0;
  for (int line = 0; line < 2; ++line) lines >> std::hex >> sequence >> crc;
  return crc;
}

bool comes_to_scan_out(const Pixmap& expected) {
  if (guest_gpu() == "vkms") {
    return eventually([crc = vkms_crc_of(expected)] { return scanned_crc() == crc; });
  }
  const test::ScratchFolder folder;
  return eventually([&] {
    test::Process({"kms-vm-screenshot", folder.path("screen.png")}).wait();
    return must(assets::read_image(folder.path("screen.png"))) == expected;
  });
}

void set_plug(const char* state) {
  must(write_file("/sys/class/drm/card0-Virtual-1/status", state));
  must(write_file("/sys/class/drm/card0/uevent", "change"));
}

bool crtc_is_on(int card) {
  const DrmResources resources(drmModeGetResources(card));
  return DrmCrtc(drmModeGetCrtc(card, resources->crtcs[0]))->mode_valid != 0;
}

class Kernel : public testing::Test {
 protected:
  void SetUp() override {
    if (guest_gpu().empty()) GTEST_SKIP() << "runs under tools/kms-vm";
  }

  void TearDown() override {
    if (!guest_gpu().empty()) set_plug("detect");
  }

  static void expect_virtual_picture_on_screen(const Words& options) {
    const test::Process demo(held_demo("kms", options));
    const Pixmap expected = virtual_picture(options);
    ASSERT_TRUE(logs(demo, "holding"));
    EXPECT_TRUE(comes_to_scan_out(expected));
  }
};

TEST_F(Kernel, TheDemoWaitsForAScreenAndSurvivesPlugUnplugAndPlug) {
  set_plug("off");
  test::Process demo(held_demo("kms", {}));
  const Pixmap expected = virtual_picture({});
  ASSERT_TRUE(logs(demo, "no screen is connected to /dev/dri/card0; plug one in"));
  ASSERT_TRUE(logs(demo, "holding"));
  const OwnedFd onlooker(open(kGuestCard, O_RDWR | O_CLOEXEC));
  for (int round = 0; round < 2; ++round) {
    set_plug("on");
    ASSERT_TRUE(eventually([&] { return crtc_is_on(onlooker.get()); })) << demo.errors();
    EXPECT_TRUE(comes_to_scan_out(expected));
    set_plug("off");
    ASSERT_TRUE(eventually([&] { return !crtc_is_on(onlooker.get()); })) << demo.errors();
  }
  kill(demo.pid(), SIGTERM);
  EXPECT_EQ(demo.wait().status, 0);
}

TEST_F(Kernel, TheDemoRotated) {
  expect_virtual_picture_on_screen({"--mode", "360x960 custom", "--rotate", "90"});
}

TEST_F(Kernel, TheDemoWithAPaddedPitch) {
  const Words narrow = {"--mode", "376x240 custom"};
  {
    Rig rig({.kind = OutputKind::Kms, .displays = {{.mode = narrow[1]}}});
    ASSERT_GT(must(rig.chain.acquire()).shape.stride, 376 * 4);
  }
  expect_virtual_picture_on_screen(narrow);
}

TEST_F(Kernel, TheDemoInRealTimeOnAnInheritedDescriptor) {
  const OwnedFd card(open(kGuestCard, O_RDWR));
  const test::ScratchFolder folder;
  test::Process demo({test::program_path(), "demo", "--drm-fd", std::to_string(card.get()),
                      "--mode", "640x240 custom", "--renderer", "cpu", "--state", folder.path(),
                      "--frame-log", folder.path("log.csv")});
  ASSERT_TRUE(eventually([&] {
    const std::string log = read_file(folder.path("log.csv"), 1 << 24).value_or("");
    return std::count(log.begin(), log.end(), '\n') > 10;
  })) << demo.errors();
  EXPECT_EQ(sched_getscheduler(demo.pid()) & ~SCHED_RESET_ON_FORK, SCHED_FIFO);
  kill(demo.pid(), SIGTERM);
  EXPECT_EQ(demo.wait().status, 0);
  const std::string summary = test::run_program({"frames", folder.path("log.csv")}).out;
  EXPECT_THAT(summary, HasSubstr("on kms"));
  EXPECT_EQ(summary.find("estimates") == std::string::npos, guest_gpu() == "vkms") << summary;
}

TEST_F(Kernel, EachRefusalOfTheDemoSaysWhatToDo) {
  if (guest_gpu() != "bochs") GTEST_SKIP() << "one driver is enough";
  const auto errors_of = [](const Words& before, const Words& options) {
    const test::Outcome outcome =
        test::Process(before + Words{test::program_path(), "demo", "--output", "kms"} + options)
            .wait();
    EXPECT_EQ(outcome.status, 1);
    return outcome.err;
  };
  EXPECT_THAT(errors_of({}, {"--mode", "123x456"}), HasSubstr("has no mode 123x456; choose one"));
  // Root with no capabilities cannot open a file that has no permissions.
  chmod(kGuestCard, 0);
  EXPECT_THAT(errors_of({"setpriv", "--bounding-set", "-dac_override"}, {}),
              HasSubstr("no permission to open /dev/dri/card0; add this user"));
  chmod(kGuestCard, 0600);
  const OwnedFd master(open(kGuestCard, O_RDWR | O_CLOEXEC));
  EXPECT_THAT(errors_of({}, {}), HasSubstr("another program is the DRM master"));
}

TEST_F(Kernel, ALeaseShowsUntilItIsRevoked) {
  const OwnedFd card(open(kGuestCard, O_RDWR | O_CLOEXEC));
  drmSetClientCap(card.get(), DRM_CLIENT_CAP_ATOMIC, 1);
  const Route route = must(find_route(card.get(), *read_connectors(card.get()).at(0), {}, {}));
  const std::array objects = {route.connector.id(), route.crtc.id(), route.plane.id()};
  std::uint32_t lessee = 0;
  const OwnedFd lease(
      drmModeCreateLease(card.get(), objects.data(), objects.size(), O_CLOEXEC, &lessee));
  Rig rig({.displays = {{.width = 128, .height = 96}}, .device_fd = lease.get()});
  rig.show(0x336699);
  rig.drain();
  EXPECT_TRUE(comes_to_scan_out(rig.display.screenshot()));
  drmModeRevokeLease(card.get(), lessee);
  EXPECT_TRUE(
      fails_with(rig.chain.present({.buffer = must(rig.chain.acquire()).index}), "revoked"));
}

TEST_F(Kernel, TakesOverALitScreenAndGivesItBack) {
  const OwnedFd card(open(kGuestCard, O_RDWR | O_CLOEXEC));
  Rig splash({.displays = {{.width = 160, .height = 120}}, .device_fd = card.get()});
  splash.show(0x0000ff);
  splash.drain();
  {
    Rig rig({.device_fd = card.get()});
    EXPECT_EQ(rig.display.mode(), splash.display.mode());
    rig.show(0x00ff00);
    rig.drain();
    EXPECT_TRUE(comes_to_scan_out(rig.display.screenshot()));
  }
  EXPECT_TRUE(comes_to_scan_out(splash.display.screenshot()));
}

TEST_F(Kernel, Rgb565IsShownOrRefusedByName) {
  const OutputSettings settings{
      .kind = OutputKind::Kms,
      .displays = {{.width = 128, .height = 96, .layout = PixelLayout::Rgb565}}};
  if (guest_gpu() != "vkms") {
    EXPECT_TRUE(fails_with(open_output(settings), "cannot show the format RGB565"));
    return;
  }
  Rig rig(settings);
  rig.show(0xf81f);
  rig.drain();
  EXPECT_EQ(rig.color(), 0xff00ff);
  EXPECT_TRUE(comes_to_scan_out(rig.display.screenshot()));
}

}  // namespace
}  // namespace steadylight::present
