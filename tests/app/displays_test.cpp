#include <gmock/gmock.h>

#include "app/rig.h"
#include "assets/image/decode.h"
#include "base/file.h"
#include "support/program.h"

// The [display] keys, through the program.
namespace steadylight::test {
namespace {

using testing::HasSubstr;

constexpr const char* kShowsSpeed = "node = '#speed'\nsignal = 'Vehicle.Speed'\ntext = '{:.0f}'\n";

class Displays : public testing::Test {
 protected:
  /// For a second, the speed changes 100 times. From 0.2 s to 0.4 s the ignition is off.
  std::string app_with(const std::string& keys) const {
    std::string drive = "time,signal,value\n0,Dim,50\n0.3,Dim,1\n0,On,1\n0.2,On,0\n0.4,On,1\n";
    for (int i = 0; i < 100; ++i) drive += fmt::format("{},Vehicle.Speed,{}\n", i / 100.0, i);
    folder_.write("drive.csv", drive);
    return folder_.write(
        "app.toml",
        gauge_design() + "[[source]]\nreplay = 'drive.csv'\n[[bind]]\n" + kShowsSpeed + keys);
  }

  Pixmap picture(const std::string& keys, int frames,
                 const std::string& flag = "--threads=1") const {
    const Outcome outcome =
        run_program({"run", app_with(keys), "--fast", flag, "--renderer", "cpu", "--frames",
                     std::to_string(frames), "--screenshot", folder_.path("last.png"),
                     "--frame-log", folder_.path("log.csv")});
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return must(assets::read_image(folder_.path("last.png")));
  }

  std::string summary() const { return run_program({"frames", folder_.path("log.csv")}).out; }
  int brightness() const {
    return std::atoi(read_file(folder_.path("brightness"), 64).value_or("").c_str());
  }
  std::string dimmed_display() const {
    folder_.write("max_brightness", "200\n");
    folder_.write("brightness", "0\n");
    return "[display]\nbacklight = 'Dim'\nbacklight_device = './'\nbacklight_floor = 10\n";
  }

  ScratchFolder folder_;
};

TEST_F(Displays, EachHasItsOwnBindingsAndClock) {
  const std::string root = gauge_design().substr(gauge_design().find("root"));
  const std::string second = "[[display]]\n[[display]]\nmode = '200x100@30'\n" +
                             root.substr(0, root.find('\n') + 1) + "[[display.bind]]\n";
  const Pixmap alone = picture("", 60);
  EXPECT_TRUE(alone == picture(second + kShowsSpeed, 60));
  EXPECT_THAT(summary(), HasSubstr("display 0x1\n  60 presents: 60 shown"));
  EXPECT_THAT(summary(), HasSubstr("display 0x2\n  30 presents: 30 shown"));
  picture(second + "node = '#speed'\ntext = 'still'\n", 60);
  EXPECT_THAT(summary(), HasSubstr("display 0x2\n  1 presents"));
}

TEST_F(Displays, RotationScaleAndFormatChangeOnlyHowThePictureIsShown) {
  const Pixmap upright = picture("", 20);
  const Pixmap turned = picture("[display]\nrotation = 90\n", 20);
  const Pixmap narrow = picture("[display]\nformat = 'rgb565'\n", 20);
  ASSERT_EQ(turned.width, upright.height);
  for (int y = 0; y < upright.height; ++y) {
    for (int x = 0; x < upright.width; ++x) {
      ASSERT_EQ(turned.at(upright.height - 1 - y, x), upright.at(x, y));
      ASSERT_NEAR(narrow.at(x, y) & 0xff, upright.at(x, y) & 0xff, 8);
    }
  }
  const std::string twice =
      fmt::format("[display]\nmode = '{}x{}'\n", 2 * upright.width, 2 * upright.height);
  EXPECT_TRUE(picture("[display]\nscale = 2\n", 20) == picture(twice, 20));
}

TEST_F(Displays, NothingIsDrawnWithTheIgnitionOffAndTheNextPictureIsFresh) {
  const std::string keys = "[display]\nignition = 'On'\n";
  EXPECT_THAT(picture(keys, 20).pixels, testing::Each(0xff000000));
  const Pixmap never_off = picture("", 25);
  EXPECT_TRUE(never_off == picture(keys, 25));
  EXPECT_THAT(summary(), HasSubstr("13 presents: 13 shown"));
}

TEST_F(Displays, TheBacklightFollowsItsSignalAboveTheFloorAndIsFullWithNoData) {
  picture(dimmed_display(), 10);
  EXPECT_EQ(brightness(), 100);
  picture(dimmed_display(), 20);
  EXPECT_EQ(brightness(), 20);

  // In real time, where the replay ends and its signals go stale.
  Process live({program_path(), "run",
                app_with(dimmed_display() + "[signals.Dim]\ntimeout_ms = 200\n"), "--output",
                "virtual", "--socket", folder_.path("socket")});
  EXPECT_TRUE(eventually([&] { return brightness() == 200; })) << live.errors();
}

TEST_F(Displays, TheOverlayOutlinesDamage) {
  EXPECT_THAT(picture("", 5, "--overlay").pixels, testing::Contains(0xffff00ff));
}

TEST_F(Displays, CheckNamesEachWrongKey) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[display]\nrotation = 45", "0, 90, 180 or 270"},
      {"[display]\nmode = 'big'", "'big' is not a mode"},
      {"[display]\nscale = 0", "'scale' must be from"},
      {"[display]\nignition = 'Onn'", "'On'"},
      {"[[display]]\n[[display]]\nroot = 'nowhere'", "nowhere"}};
  for (const auto& [keys, message] : cases) {
    const Outcome outcome = run_program({"check", app_with(keys)});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace steadylight::test
