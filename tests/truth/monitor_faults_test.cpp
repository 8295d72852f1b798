#include <gmock/gmock.h>

#include "app/tools/check.h"
#include "truth/rig.h"

// Faults that the monitor, or `check`, must find.
namespace steadylight::test {
namespace {

using testing::HasSubstr;
using Fault = guard::Verdict::Fault;

constexpr PixelRect kOilBox{20, 20, 60, 60};

void expect_caught(WatchedApp& app, Fault fault, const std::string& lamp = "oil") {
  const Instant began = app.now();
  ASSERT_THAT(app.run(1), HasSubstr(lamp));
  EXPECT_EQ(app.verdict->fault, fault) << app.verdict->message;
  EXPECT_LE(app.now() - began, std::chrono::milliseconds(100));
  app.tamper = {};
  app.hung = false;
  app.restart_renderer();
}

/// Injects each fault into the lamp in `box`, which `signal` lights.
void expect_all_faults_caught(WatchedApp& app, const std::string& signal, const PixelRect& box,
                              const std::string& lamp = "oil") {
  const auto settle = [&](double value) {
    app.set(signal, value);
    EXPECT_EQ(app.run(0.6), "");
    return app.picture();
  };
  const Pixmap dark = settle(0);
  const Pixmap lit = settle(1);
  const std::array<std::pair<const char*, std::function<void(Pixmap&)>>, 4> spoilers{{
      {"missing", [&](Pixmap& frame) { copy_pixels(dark, box, frame); }},
      {"covered", [&](Pixmap& frame) { fill_pixels(frame, box, 0xff305080); }},
      {"mostly covered",
       [&](Pixmap& frame) {
         fill_pixels(frame, {box.left, box.top, box.right, box.top + box.height() * 2 / 3},
                     0xff305080);
       }},
      {"wrong colour",
       [&](Pixmap& frame) {
         for (int y = box.top; y < box.bottom; ++y) {
           for (int x = box.left; x < box.right; ++x) {
             std::uint32_t& pixel = frame.at(x, y);
             pixel = (pixel & 0xff00ff00) | (pixel >> 16 & 255) | (pixel & 255) << 16;
           }
         }
       }},
  }};
  for (const auto& [name, spoil] : spoilers) {
    SCOPED_TRACE(name);
    settle(0);
    settle(1);
    app.tamper = spoil;
    expect_caught(app, Fault::Missing, lamp);
  }
  settle(1);
  settle(0);
  app.tamper = [&](Pixmap& frame) { copy_pixels(lit, box, frame); };
  expect_caught(app, Fault::LitWrongly, lamp);
  for (const double value : {0, 1}) {
    settle(value);
    app.hung = true;
    app.set(signal, 1 - value);
    expect_caught(app, Fault::Frozen, lamp);
  }
}

TEST(TelltaleFaults, AreCaughtWithin100Ms) {
  const SmallApp files({figma_ring("oil", kOilBox, 0xff3030)}, warning_when("oil", "A"));
  for (const auto rotation : {present::Rotation::None, present::Rotation::Quarter,
                              present::Rotation::Half, present::Rotation::ThreeQuarters}) {
    WatchedApp app(files.path(), {.rotation = rotation});
    expect_all_faults_caught(app, "A", kOilBox);
  }
  WatchedApp scaled(files.path(), {.size = {360, 200}});
  expect_all_faults_caught(scaled, "A", {30, 40, 90, 100});
}

TEST(TelltaleFaults, AreCaughtInFramesOfTheGpu) {
  const SmallApp files({figma_ring("oil", kOilBox, 0xff3030)}, warning_when("oil", "A"));
  WatchedApp app(files.path(), {.renderer = render::RendererKind::Gles});
  expect_all_faults_caught(app, "A", kOilBox);
}

TEST(TelltaleFaults, AreCaughtInTheExample) {
  WatchedApp app(source_path("examples/cluster/app.toml"), {.size = {960, 360}});
  app.set("Fault.OilPressure", 0);
  ASSERT_EQ(app.run(0.1), "");
  EXPECT_EQ(app.watched_lamps(), 18);
  const Pixmap dark = app.picture();
  app.set("Fault.OilPressure", 1);
  ASSERT_EQ(app.run(0.1), "");
  PixelRect box{dark.width, dark.height, 0, 0};
  for (int y = 0; y < dark.height; ++y) {
    for (int x = 0; x < dark.width; ++x) {
      if (dark.at(x, y) == app.picture().at(x, y)) continue;
      box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x + 1), y + 1};
    }
  }
  expect_all_faults_caught(app, "Fault.OilPressure", box);
}

TEST(TelltaleFaults, AreCaughtOverAnOutlineOfTheSameColour) {
  const SmallApp files({figma_ring("outline", kOilBox, 0xff3030, R"(,"opacity":0.35)"),
                        figma_ring("oil", kOilBox, 0xff3030)},
                       warning_when("oil", "A"));
  WatchedApp app(files.path());
  expect_all_faults_caught(app, "A", kOilBox);
}

TEST(TelltaleFaults, AreCaughtInATranslucentLamp) {
  const SmallApp files({figma_ring("oil", kOilBox, 0xff3030, R"(,"opacity":0.7)")},
                       warning_when("oil", "A"));
  WatchedApp app(files.path());
  expect_all_faults_caught(app, "A", kOilBox);
}

TEST(TelltaleFaults, AreCaughtInASmallSymbolOnAPlateOfTheBackgroundsColour) {
  const SmallApp files({figma_layer("FRAME", "oil", {10, 10, 70, 70}, figma_fill(0x101820),
                                    {figma_ring("symbol", {20, 20, 40, 40}, 0xff3030)})},
                       warning_when("oil", "A"));
  WatchedApp app(files.path());
  expect_all_faults_caught(app, "A", {30, 30, 50, 50});
}

TEST(TelltaleFaults, AreCaughtOnAnotherPageAndInAList) {
  const FigmaPages pages({{}, {figma_ring("oil", kOilBox, 0xff3030)}});
  const SmallApp files({pages.instance, figma_layer("FRAME", "rows", {100, 0, 200, 120},
                                                    R"(,"layoutMode":"VERTICAL")")},
                       warning_when("oil", "A") + R"(
[[bind]]
node = "#page"
variant = "1"
[[bind]]
node = "rows"
template = "row"
list = [{ bind = [{ node = "icon", visible = "B", telltale = "warning" }] },
        { bind = [{ node = "icon", visible = "C", telltale = "warning" }] }])",
                       &pages,
                       {figma_layer("FRAME", "row", {0, 0, 50, 50}, "",
                                    {figma_ring("icon", {5, 5, 45, 45}, 0xffb020)})});
  WatchedApp app(files.path());
  expect_all_faults_caught(app, "A", kOilBox);
  expect_all_faults_caught(app, "C", {105, 55, 145, 95}, "icon");
}

TEST(TelltaleFaults, AreCaughtInARuleGivenInCpp) {
  const SmallApp files({figma_ring("oil", kOilBox, 0xff3030)}, "");
  WatchedApp app(files.path(),
                 {.definition = {.telltales = {{"main.cpp:1", "oil", {.lit = "A"}}}}});
  expect_all_faults_caught(app, "A", kOilBox);
}

TEST(TelltaleFaults, AmberIsNotRed) {
  const SmallApp amber({figma_ring("oil", kOilBox, 0xffb020)}, warning_when("oil", "A"));
  const SmallApp red({figma_ring("oil", kOilBox, 0xff3030)}, warning_when("oil", "A"));
  for (const auto& [right, wrong] : {std::pair(&amber, &red), std::pair(&red, &amber)}) {
    WatchedApp app(right->path());
    WatchedApp other(wrong->path());
    ASSERT_EQ(app.run(0.1) + other.run(0.1), "");
    app.tamper = [&](Pixmap& frame) { frame = other.picture(); };
    expect_caught(app, Fault::Missing);
  }
}

TEST(TelltaleFaults, AFrozenBlinkIsCaughtWithNoFlipAndNoSignal) {
  const SmallApp files({figma_ring("oil", kOilBox, 0xff3030)},
                       warning_when("oil", "A", "blink_ms = 1000"));
  WatchedApp app(files.path());
  app.set("A", 1);
  ASSERT_EQ(app.run(1.1), "");
  app.hung = true;
  ASSERT_EQ(app.run(0.4), "");
  expect_caught(app, Fault::Frozen);
}

TEST(TelltaleFaults, PatienceAndMonitorAreKeys) {
  const std::vector layers{figma_ring("oil", kOilBox, 0xff3030)};
  const auto cover = [](Pixmap& frame) { fill_pixels(frame, kOilBox, 0); };
  const SmallApp patient(layers, warning_when("oil", "A") + "[telltales]\npatience_ms = 300");
  WatchedApp app(patient.path());
  app.tamper = cover;
  EXPECT_EQ(app.run(0.3), "");
  EXPECT_NE(app.run(0.1), "");
  const SmallApp unwatched(layers, warning_when("oil", "A", "monitor = false"));
  WatchedApp other(unwatched.path());
  other.tamper = cover;
  EXPECT_EQ(other.run(1), "");
}

std::string panel(PixelRect box = {10, 10, 100, 100}, double alpha = 1) {
  return figma_layer("RECTANGLE", "panel", box, figma_fill(0x305080, alpha));
}

std::string check_of(const std::vector<std::string>& layers, const std::string& toml,
                     const FigmaPages* pages = nullptr) {
  const SmallApp files(layers, toml, pages);
  const auto checked = app::check_app({.toml_path = files.path()});
  return checked ? "" : checked.error().message;
}

TEST(CoveredTelltale, IsCaughtWhenTheDesignCoversIt) {
  const SmallApp files({figma_ring("oil", kOilBox, 0xff3030), panel()},
                       warning_when("oil", "A") + "[[bind]]\nnode = 'panel'\nvisible = 'B'");
  WatchedApp app(files.path());
  ASSERT_EQ(app.run(1), "");
  app.set("B", 1);
  expect_caught(app, Fault::Missing);
}

TEST(CoveredTelltale, IsFoundByCheck) {
  const std::string oil = figma_ring("oil", kOilBox, 0xff3030);
  const std::string rule = warning_when("oil", "A");
  const std::string bind = rule + "[[bind]]\nnode = 'panel'\n";
  const auto covered = HasSubstr(R"("panel" can cover)");
  EXPECT_THAT(check_of({oil, panel()}, rule),
              HasSubstr(R"("panel" can cover 100% of the telltale "oil")"));
  EXPECT_THAT(check_of({oil, panel({0, 0, 32, 100})}, rule), covered);
  EXPECT_THAT(check_of({oil, panel()}, bind + "visible = 'delay(B == 7 and C > 90, 5000)'"),
              covered);
  EXPECT_THAT(check_of({oil, panel({0, 30, 240, 50})},
                       bind + "signal = 'B'\nmeter = { min = 100, max = 500, bar = true }"),
              covered);
  EXPECT_THAT(check_of({oil, panel({110, 10, 200, 100})}, bind + "move_x = 'B > 40 ? -100 : 0'"),
              covered);
  EXPECT_THAT(check_of({oil, panel(), figma_ring("#unbound", {200, 0, 240, 40}, 0)}, rule),
              covered);
  const FigmaPages pages({{}, {panel()}});
  EXPECT_THAT(
      check_of(
          {oil, pages.instance},
          rule + "[[bind]]\nnode = '#page'\nsignal = 'B'\nvariant = { map = { 0 = '0', 5 = '1' } }",
          &pages),
      covered);
}

TEST(CoveredTelltale, IsNotReportedWhenNothingHidesIt) {
  const std::string oil = figma_ring("oil", kOilBox, 0xff3030);
  const std::string rule = warning_when("oil", "A");
  EXPECT_EQ(check_of({panel(), oil}, rule), "");
  EXPECT_EQ(check_of({oil, panel({10, 10, 100, 100}, 0.2)}, rule), "");
  EXPECT_EQ(check_of({oil, figma_ring("dial", {0, 0, 80, 80}, 0xffffff)}, rule), "");
  EXPECT_EQ(check_of({oil, panel()}, "hidden = ['panel']\n" + rule), "");
  EXPECT_EQ(check_of({oil, panel()}, warning_when("oil", "A", "monitor = false")), "");
  // Two pages that never show together.
  EXPECT_EQ(check_of({figma_layer("FRAME", "first", {0, 0, 240, 120}, "", {oil}), panel()},
                     rule + "[[bind]]\nnode = 'first'\nvisible = 'B == 1'\n"
                            "[[bind]]\nnode = 'panel'\nvisible = 'B == 2'"),
            "");
}

}  // namespace
}  // namespace steadylight::test
