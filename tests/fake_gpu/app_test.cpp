// A whole app, with its processes, between the fake GPU and the fake DRM device. It is judged by
// what that device scans out. These tests fork, so the file's name puts them before any that starts
// Mesa's threads in this process.
#include <csignal>

#include "fake_gpu/driver/fake_gpu.h"
#include "present/fake_drm.h"
#include "steadylight/app/run.h"
#include "support/expectations.h"
#include "surfaces/surface_app.h"

namespace steadylight::test {
namespace {

using present::FakeDrm;

static_assert(kFakeTiling == FakeDrm::kTiled);

constexpr std::uint32_t kGaugeColor = 0xffffff00;

class GpuApp : public testing::Test {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "the thread sanitizer allows no fork beside the fake device's thread";
#endif
    std::string drive = "time,signal,value\n";
    for (int step = 0; step < 50; ++step)
      drive += fmt::format("{},level,{}\n", step * 0.02, 9 + step);
    files.folder.write("drive.csv", drive);
    tell("");
    setenv("STEADYLIGHT_GPU", "/dev/null", 1);
    // Only the supervisor's thread may take signals.
    sigset_t all{};
    sigemptyset(&all);
    for (const int signal : {SIGINT, SIGCHLD}) sigaddset(&all, signal);
    pthread_sigmask(SIG_BLOCK, &all, &mask_before);
    drm.emplace().plug(0, {FakeDrm::timings(kNodeSide, kNodeSide, 60)});
    options.output = present::OutputKind::Kms;
    options.device_fd = drm->output_settings().device_fd;
    options.renderer = render::RendererKind::Gles;
    options.socket = files.folder.path("socket");
  }
  void TearDown() override {
    drm.reset();
    pthread_sigmask(SIG_SETMASK, &mask_before, nullptr);
  }
  void tell(const std::string& words) { files.folder.write("words", words); }

  void run_beside(const std::function<void()>& scenario) {
    setenv("FAKE_GPU", files.folder.path("words").c_str(), 1);
    const std::jthread watcher([&, supervisor = pthread_self()] {
      EXPECT_TRUE(gauge_goes_on());
      scenario();
      pthread_kill(supervisor, SIGINT);
    });
    const Result<> ran = app::run({.toml_path = files.folder.path("app.toml")}, options);
    EXPECT_TRUE(ran) << ran.error().message;
    EXPECT_FALSE(drm->counts().colors.contains(0x01010101U * kFakeGarbage));
  }
  bool gauge_goes_on() {
    const int before = drm->counts().colors[kGaugeColor];
    return eventually([&] { return drm->counts().colors[kGaugeColor] >= before + 8; });
  }

  SurfaceApp files{
      {{"gauge", 0}},
      "[display]\npriority = 0\n[[source]]\nreplay = 'drive.csv'\nloop = true\n[[bind]]\n"
      "node = 'gauge'\nsignal = 'level'\nmeter = { min = 0, max = 64, bar = true }\n"};
  sigset_t mask_before{};
  std::optional<FakeDrm> drm;
  app::RunOptions options;
};

class GpuFault : public GpuApp {
 protected:
  /// The fault lasts, so the gauge can go on only on the CPU.
  void expect_no_wrong_frame(const char* fault) {
    options.screenshot = files.folder.path("last.png");
    run_beside([&] {
      EXPECT_EQ(drm->counts().shown_modifier, 0) << "a screenshot needs linear buffers";
      tell(fault);
      EXPECT_TRUE(gauge_goes_on());
    });
  }
};

TEST_F(GpuFault, Reset) {
  expect_no_wrong_frame("reset");
}

TEST_F(GpuFault, Stuck) {
  expect_no_wrong_frame("stuck");
}

TEST_F(GpuFault, Hang) {
  expect_no_wrong_frame("hang");
}

TEST_F(GpuFault, Crash) {
  expect_no_wrong_frame("crash");
}

TEST_F(GpuApp, ShowsTiledBuffersUntilTheGpuFails) {
  run_beside([&] {
    EXPECT_TRUE(eventually([&] { return drm->counts().shown_modifier == kFakeTiling; }));
    tell("reset");
    EXPECT_TRUE(gauge_goes_on());
    EXPECT_EQ(drm->counts().shown_modifier, 0);
  });
}

TEST_F(GpuApp, GoesOnWithLinearBuffersIfTheDisplayRefusesTiledOnes) {
  drm->set_faults({.no_bandwidth = true});
  run_beside([&] { EXPECT_EQ(drm->counts().shown_modifier, 0); });
}

}  // namespace
}  // namespace steadylight::test
