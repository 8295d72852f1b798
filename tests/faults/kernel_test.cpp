// On a real kernel, under tools/kms-vm. vkms gives a CRC of what it scans out at each refresh.
#include <fcntl.h>
#include <linux/watchdog.h>
#include <sys/ioctl.h>

#include <fstream>
#include <set>
#include <thread>
#include <utility>

#include "base/file.h"
#include "faults/gauge_fixture.h"
#include "steadylight/base/owned_fd.h"

namespace steadylight::test {
namespace {

class KernelFaults : public LiveGauge {
 protected:
  void SetUp() override {
    if (std::getenv("KMS_VM") == nullptr) GTEST_SKIP() << "runs under tools/kms-vm";
  }
};

TEST_F(KernelFaults, ThePictureHoldsThroughKillsAndStops) {
  settings.options.output = present::OutputKind::Kms;
  settings.options.mode = "400x400 custom";
  start();
  const std::size_t first = run->sightings().size() - 1;
  const std::string crc_folder = "/sys/kernel/debug/dri/0/crtc-0/crc/";
  must(write_file(crc_folder + "control", "auto"));
  std::ifstream lines(crc_folder + "data");
  const auto next_crc = [&] {
    std::string refresh;
    std::string crc;
    lines >> refresh >> crc;
    return crc;
  };
  const std::string design = next_crc();
  std::set<std::string> scanned;
  int refreshes = 0;
  std::jthread panel([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++refreshes) scanned.insert(next_crc());
  });
  for (const char* role : {"renderer", "renderer", "template", "reader", "monitor", "renderer"}) {
    for (const int signal : {SIGKILL, SIGSTOP}) EXPECT_TRUE(is_replaced_after(role, signal));
  }
  EXPECT_TRUE(shows({Kind::Design, 42}));
  panel.request_stop();
  panel.join();

  // The emulator is slow, so the safe screen may have been up too. Nothing else was scanned out.
  std::set<std::uint64_t> presented;
  // vkms takes a CRC on a worker, which may still be reading a buffer after the flip that frees it.
  // So each change of the picture can spoil one.
  std::size_t changes = 0;
  std::uint64_t last = run->sightings()[first].hash;
  for (const Sighting& one : run->sightings().subspan(first)) {
    presented.insert(one.hash);
    changes += std::exchange(last, one.hash) != one.hash ? 1 : 0;
  }
  EXPECT_TRUE(all_were_whole(first));
  EXPECT_GT(refreshes, 12);
  EXPECT_TRUE(scanned.contains(design));
  EXPECT_LE(scanned.size(), presented.size() + changes);
  // The kernel queues up to 128 lines.
  bool is_back = false;
  for (int line = 0; line < 256 && !is_back; ++line) is_back = next_crc() == design;
  EXPECT_TRUE(is_back);
}

TEST_F(KernelFaults, AHardwareWatchdogIsFedWhileIdleAndStoppedAtAGoodEnd) {
  constexpr auto kTimeout = std::chrono::seconds(8);
  settings.options.watchdog = "/dev/watchdog";
  {
    const OwnedFd device(open("/dev/watchdog", O_WRONLY | O_CLOEXEC));
    int seconds = kTimeout.count();
    ASSERT_EQ(ioctl(device.get(), WDIOC_SETTIMEOUT, &seconds), 0);
    ASSERT_EQ(write(device.get(), "V", 1), 1);
  }
  const auto state = [] { return must(read_file("/sys/class/watchdog/watchdog0/state", 4096)); };
  start();
  EXPECT_EQ(state(), "active\n");
  std::this_thread::sleep_for(kTimeout * 5 / 4);  // Unfed, it would reset this machine.
  EXPECT_EQ(run->stop(), 0);
  EXPECT_EQ(state(), "inactive\n");
}

}  // namespace
}  // namespace steadylight::test
