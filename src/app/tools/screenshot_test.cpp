#include "app/tools/screenshot_test.h"

#include <algorithm>
#include <filesystem>

#include "app/spec/app_spec.h"
#include "assets/image/decode.h"
#include "assets/image/png_writer.h"
#include "base/log.h"
#include "steadylight/app/simulation.h"
#include "steadylight/present/refresh_clock.h"

namespace steadylight::app {
namespace {

bool colors_differ(std::uint32_t a, std::uint32_t b, int tolerance) {
  return std::ranges::any_of(std::array{0, 8, 16}, [&](int shift) {
    return std::abs(static_cast<int>(a >> shift & 0xff) - static_cast<int>(b >> shift & 0xff)) >
           tolerance;
  });
}

Result<> save_opaque(const std::string& path, Pixmap picture) {
  return assets::write_png(path, picture.view(), assets::PngAlpha::Ignore);
}

/// Fails with how they differ. `stem` is the stored picture's path without ".png".
Result<> compare_with_stored(const Pixmap& actual, const std::string& stem, int tolerance) {
  if (!std::filesystem::exists(stem + ".png"))
    return fail("{}.png is missing; --update stores it", stem);
  SL_TRY_ASSIGN(const Pixmap stored, assets::read_image(stem + ".png"));
  if (stored.width != actual.width || stored.height != actual.height) {
    return fail("it is {}x{}, and {}.png is {}x{}", actual.width, actual.height, stem, stored.width,
                stored.height);
  }
  Pixmap marked = actual;
  std::size_t count = 0;
  for (std::size_t index = 0; index < stored.pixels.size(); ++index) {
    const bool differs = colors_differ(actual.pixels[index], stored.pixels[index], tolerance);
    count += differs ? 1 : 0;
    marked.pixels[index] = differs ? 0xff0000 : actual.pixels[index] >> 2 & 0x3f3f3f;
  }
  if (count == 0) return {};
  SL_TRY(save_opaque(stem + ".actual.png", actual));
  SL_TRY(save_opaque(stem + ".difference.png", marked));
  return fail("{} pixels differ; see {}.difference.png", count, stem);
}

}  // namespace

Result<> run_screenshot_test(const ScreenshotTest& test) {
  SL_TRY_ASSIGN(const AppSpec app, read_app(test.toml_path));
  std::vector<double> times = test.seconds.empty() ? app.test.seconds : test.seconds;
  if (times.empty()) {
    return fail("{}: name the times to compare, as in [test] seconds = [1, 10], or with --at",
                app.path);
  }
  std::ranges::sort(times);
  const Definition definition{.toml_path = test.toml_path};
  SL_TRY_ASSIGN(Simulation simulation, Simulation::start(definition));
  std::error_code ignored;  // Writing the picture says what is wrong.
  if (test.update) std::filesystem::create_directories(app.test.folder, ignored);
  std::size_t failures = 0;
  for (const double time : times) {
    const Duration left = Instant(from_seconds(time)) - simulation.now();
    if (present::Rate().ticks(left) > 0) SL_TRY(simulation.advance(left));
    const std::string stem = fmt::format("{}/{}s", app.test.folder, time);
    if (test.update) {
      SL_TRY(save_opaque(stem + ".png", simulation.picture()));
      fmt::print("{} s: stored {}.png\n", time, printable(stem));
      continue;
    }
    const Result<> same = compare_with_stored(simulation.picture(), stem, app.test.tolerance);
    fmt::print("{} s: {}\n", time, same ? "same" : printable(same.error().message));
    failures += same ? 0 : 1;
  }
  if (failures > 0) return fail("{} of {} screenshots do not match", failures, times.size());
  return {};
}

}  // namespace steadylight::app
