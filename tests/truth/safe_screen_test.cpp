#include "app/prepare/safe_screen.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "app/logic/value_store.h"
#include "app/prepare/stored_safe_screen.h"
#include "base/file.h"
#include "guard/safe/layout.h"
#include "guard/safe/painter.h"
#include "signals/reader.h"
#include "signals/table/view.h"
#include "support/program.h"
#include "truth/rig.h"

namespace steadylight::test {
namespace {

using testing::HasSubstr;

/// An app's safe screen, as read back from its file, with signals that are set by hand.
class SafeRig {
 public:
  explicit SafeRig(const std::string& path, const app::Definition& definition = {})
      : app_(must(app::read_app(path))),
        plan_(must(signals::SignalPlan::load(app_.signals))),
        values_(plan_.catalogue().size()) {
    bytes = guard::write_safe_screen(
        must(app::prepare_safe_screen(app_, definition, plan_.catalogue())));
    come_up(0);
  }

  void come_up(std::size_t display, const guard::LampBoard* board = nullptr) {
    painter = must(guard::SafePainter::create(
        must(guard::read_safe_screen(bytes, "test")).displays.at(display), plan_.catalogue(),
        board));
  }

  /// Returns what it then shows.
  std::string set(std::string_view signal, std::optional<double> number, double seconds = 0) {
    const signals::SignalId id = must(plan_.catalogue().require(signal));
    values_[index_of(id)] =
        number ? signals::Value{true, *number, plan_.catalogue()[id].label_of(*number)}
               : signals::Value();
    changed = painter->update(values_, Instant(from_seconds(seconds)));
    return painter->describe();
  }

  Pixmap picture(int width = 480, int height = 240) const {
    Pixmap pixels(width, height);
    painter->paint(pixels.view());
    return pixels;
  }

  std::string bytes;
  std::optional<guard::SafePainter> painter;
  bool changed = false;

 private:
  app::AppSpec app_;
  signals::SignalPlan plan_;
  std::vector<signals::Value> values_;
};

std::string text_layer(const std::string& name) {
  return figma_layer(
      "TEXT", name, {100, 10, 200, 50},
      figma_fill(0xffffff) + R"(,"characters":"88","style":{"fontFamily":"Inter","fontSize":30})");
}

std::ptrdiff_t pixels_of(const Pixmap& picture, std::uint32_t pixel) {
  return std::ranges::count(picture.pixels, pixel);
}

constexpr const char* kSpeedSignal = "[signals.'Vehicle.Speed']\n";

TEST(SafeScreen, ShowsTheExamplesSpeedGearAndWarningsInTheDriversUnits) {
  SafeRig safe(source_path("examples/cluster/app.toml"));
  EXPECT_THAT(safe.set("Settings.Units", 0), HasSubstr("-- km/h, --, telltale/low-fuel"));
  const Pixmap dashes = safe.picture();
  EXPECT_THAT(safe.set("Vehicle.Speed", 100), HasSubstr("100 km/h"));
  const Pixmap hundred = safe.picture();
  EXPECT_NE(hundred, dashes);
  safe.set("Vehicle.Speed", 100.2);
  EXPECT_FALSE(safe.changed);
  EXPECT_THAT(safe.set("Settings.Units", 1), HasSubstr("62 mph"));
  EXPECT_TRUE(safe.changed);
  EXPECT_NE(safe.picture(), hundred);
  safe.set("Settings.Units", 0);
  safe.set("Vehicle.Speed", std::nullopt);
  EXPECT_EQ(safe.picture(), dashes);
  EXPECT_THAT(safe.set("Vehicle.Powertrain.Transmission.SelectedGear", 0),
              testing::ContainsRegex("km/h, [PN], "));
  EXPECT_THAT(safe.set("Fault.OilPressure", 1), HasSubstr("telltale/oil"));
  EXPECT_THAT(safe.set("Fault.OilPressure", 0), testing::Not(HasSubstr("telltale/oil")));
}

TEST(SafeScreen, FindsSpeedAndGearWithoutRoles) {
  const SmallApp files(
      {}, std::string(kSpeedSignal) + "[signals.'Vehicle.Powertrain.Transmission.SelectedGear']");
  SafeRig safe(files.path());
  EXPECT_EQ(safe.set("Vehicle.Speed", -0.2), "0 km/h, --");
  EXPECT_EQ(safe.set("Vehicle.Powertrain.Transmission.SelectedGear", 126), "0 km/h, P");
  EXPECT_EQ(safe.set("Vehicle.Powertrain.Transmission.SelectedGear", 3), "0 km/h, 3");
}

TEST(SafeScreen, FollowsTheBindingsOfTheRoles) {
  const SmallApp files({text_layer("fast"), text_layer("shift")}, std::string(kSpeedSignal) + R"(
[[bind]]
node = "fast"
role = "speed"
signal = "Vehicle.Speed * 0.621"
text = "{:.1f}"
round = { step = 5, mode = "up" }
[[bind]]
node = "shift"
role = "gear"
signal = "A"
text = { map = { -1 = "R", "1..6" = "D{:.0f}" }, no_data = "?" })");
  SafeRig safe(files.path());
  EXPECT_EQ(safe.set("Vehicle.Speed", 100), "65, --");  // And not "km/h", which it no longer is.
  EXPECT_EQ(safe.set("A", 4), "65, D4");
  const Pixmap fourth = safe.picture();
  EXPECT_EQ(safe.set("A", 5), "65, D5");
  EXPECT_NE(safe.picture(), fourth);
  EXPECT_EQ(safe.set("A", -1), "65, R");
  EXPECT_EQ(safe.set("A", 9), "65, --");
}

TEST(SafeScreen, HasTheLampsOfEachPageListAndDisplay) {
  const FigmaPages pages({{}, {figma_ring("oil", {20, 20, 60, 60}, 0xff3030)}});
  const SmallApp files(
      {pages.instance, figma_layer("FRAME", "rows", {100, 0, 200, 120}),
       figma_ring("unused", {0, 0, 9, 9}, 0xffffff), figma_ring("black", {0, 0, 30, 30}, 0)},
      "hidden = ['unused']\n" + warning_when("oil", "A") + warning_when("unused", "A") + R"(
[[bind]]
node = "rows"
list = [{ component = "row", when = "false", bind = [{ node = "icon", visible = "B", telltale = "warning" }] }]
[[display]]
[[display]]
root = "row"
rotation = 90
bind = [{ node = "icon", visible = "C", telltale = "indicator", blink_ms = 1000 }])",
      &pages,
      {figma_layer("FRAME", "row", {0, 0, 50, 50}, "",
                   {figma_ring("icon", {5, 5, 45, 45}, 0x20d060)})});
  SafeRig safe(files.path(), {.telltales = {{"main.cpp:1", "black", {.lit = "C"}}}});
  EXPECT_EQ(safe.set("A", 1), "oil, icon, black");
  EXPECT_GT(pixels_of(safe.picture(), 0xffff3030), 50);
  EXPECT_GT(pixels_of(safe.picture(), 0xff20d060), 50);
  EXPECT_GT(pixels_of(safe.picture(), 0xff000000), 20);
  EXPECT_EQ(safe.set("A", 0), "icon, black");
  EXPECT_EQ(pixels_of(safe.picture(), 0xffff3030), 0);
  safe.come_up(1);
  EXPECT_EQ(safe.set("C", 1), "icon");
  EXPECT_EQ(safe.painter->next_change(), Instant(from_seconds(0.5)));
  EXPECT_EQ(safe.set("C", 1, 0.5), "");
}

TEST(SafeScreen, GoesOnFromWhatTheRendererRemembers) {
  const SmallApp files(
      {figma_ring("fuel", {20, 20, 60, 60}, 0xffb020)},
      warning_when("fuel", "hysteresis(A, 10, 12)") + "[telltales]\nbulb_check_ms = 200");
  WatchedApp app(files.path());
  app.set("A", 9);
  app.run(0.5);
  SafeRig safe(files.path());
  EXPECT_EQ(safe.set("A", 11, 1), "");
  safe.come_up(0, &app.board());
  EXPECT_EQ(safe.set("A", 11, 1), "fuel");
  EXPECT_EQ(safe.set("A", 13, 1), "");
}

TEST(SafeScreen, FillsBuffersOfAnySizeAndLayout) {
  SafeRig safe(source_path("examples/speedometer/app.toml"));
  safe.set("Units", 0);
  safe.set("Vehicle.Speed", 1e12);
  for (const auto& [width, height] :
       {std::pair(1, 1), {7, 300}, {300, 7}, {200, 200}, {641, 233}}) {
    EXPECT_EQ(pixels_of(safe.picture(width, height), 0), 0);
    Pixmap narrow(width, height);
    PixelView view = narrow.view();
    view.layout = PixelLayout::Rgb565;
    safe.painter->paint(view);
    guard::paint_fault_picture(view);
    EXPECT_NE(narrow.at(0, height - 1), 0);
    EXPECT_TRUE(width == 1 || narrow.at(width - 1, height - 1) == 0);
  }
  Pixmap fault(320, 200);
  guard::paint_fault_picture(fault.view());
  EXPECT_GT(pixels_of(fault, 0xffffb020), 100);
}

TEST(SafeScreen, GivesEachLampItsOwnPlace) {
  std::mt19937 random(1);
  for (int count = 1; count < 200; count += 7) {
    std::vector<float> aspects(count);
    for (float& aspect : aspects) aspect = static_cast<float>(1 + random() % 3);
    const guard::SafeLayout layout(800 + count * 5, 480);
    const auto boxes = guard::arrange_lamps(aspects, layout.warnings, layout.lamp);
    for (std::size_t lamp = 0; lamp < boxes.size(); ++lamp) {
      const PixelRect& box = boxes[lamp];
      ASSERT_TRUE(!box.empty() && box.left >= layout.warnings.left &&
                  box.right <= layout.warnings.right && box.top >= layout.warnings.top &&
                  box.bottom <= layout.warnings.bottom);
      ASSERT_TRUE(lamp == 0 || box.left >= boxes[lamp - 1].right ||
                  box.top >= boxes[lamp - 1].bottom);
    }
  }
}

TEST(SafeScreenFile, ReadsBackTheSameAndRefusesDamage) {
  const std::string bytes = SafeRig(source_path("examples/speedometer/app.toml")).bytes;
  EXPECT_EQ(guard::write_safe_screen(must(guard::read_safe_screen(bytes, "f"))), bytes);
  EXPECT_TRUE(fails_with(guard::read_safe_screen("", "f"), "f: not a safe screen"));
  std::string later = bytes;
  later[bytes.find('\n') + 1] = 2;
  EXPECT_TRUE(fails_with(guard::read_safe_screen(later, "f"), "is of version 2"));
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::string damaged = bytes;
    damaged[random() % bytes.size()] ^= 1 << random() % 7;
    EXPECT_FALSE(guard::read_safe_screen(damaged, "f"));
    EXPECT_FALSE(guard::read_safe_screen(bytes.substr(0, random() % bytes.size()), "f"));
  }
  guard::SafeScreen unsound = must(guard::read_safe_screen(bytes, "f"));
  unsound.displays[0].speed->unit.table.otherwise = 7;
  EXPECT_TRUE(
      fails_with(guard::read_safe_screen(guard::write_safe_screen(unsound), "f"), "malformed"));
}

TEST(SafeScreenFile, IsLiveWithTheDesignTheDbcAndTheAppGone) {
  const ScratchFolder folder;
  std::filesystem::copy(source_path("examples/cluster"), folder.path("built"),
                        std::filesystem::copy_options::recursive);
  const Outcome built = run_program({"safe-screen", folder.path("built/app.toml")});
  ASSERT_EQ(built.status, 0) << built.err;
  std::filesystem::create_directory(folder.path("target"));
  for (const std::string name : {"app.safe", "drive.log"}) {
    std::filesystem::rename(folder.path("built/" + name), folder.path("target/" + name));
  }
  std::filesystem::remove_all(folder.path("built"));
  const std::string toml = folder.path("target/app.toml");
  const std::string state = folder.path("state");
  must(app::save_stored_values(state, {{"Settings.Units", "imperial"}}));

  const guard::SafeScreen screen = must(app::load_safe_screen(state, toml));
  const auto table = must(app::make_safe_table(screen, state, toml, signals::Timing::Virtual));
  auto painter =
      must(guard::SafePainter::create(screen.displays[0], table.plan().catalogue(), nullptr));
  auto view = must(signals::SignalView::open(table, signals::Viewer::Supervisor, painter.inputs()));
  const auto shown_at = [&](double seconds) {
    view.update(Instant(from_seconds(seconds)));
    painter.update(view.values(), Instant(from_seconds(seconds)));
    return painter.describe();
  };
  must(signals::SignalReader::open(table, {})).step(Instant(from_seconds(20)));
  EXPECT_THAT(shown_at(20), testing::ContainsRegex("^[1-9][0-9] mph, D"));
  EXPECT_THAT(shown_at(30), HasSubstr("-- mph, --"));

  // The last good one comes first, unless it is damaged.
  must(app::store_safe_screen(state, SafeRig(source_path("examples/speedometer/app.toml")).bytes));
  EXPECT_EQ(must(app::load_safe_screen(state, toml)).displays[0].settings.width, 400);
  must(app::store_safe_screen(state, "steadylight safe screen\n"));
  EXPECT_EQ(must(app::load_safe_screen(state, toml)).displays[0].settings.width, 1920);
}

}  // namespace
}  // namespace steadylight::test
