#include "app/loop/stand_in.h"

#include <algorithm>

#include "app/logic/value_store.h"
#include "app/prepare/stored_safe_screen.h"
#include "base/log.h"

namespace steadylight::app {
namespace {

Result<guard::Workload> show_last_good_screen(AppSpec& app, const std::string& folder) {
  SL_TRY_ASSIGN(guard::SafeScreen screen, load_safe_screen(folder, app.path));
  SL_TRY_ASSIGN(auto table, make_safe_table(screen, folder, app.path, signals::Timing::RealTime));
  guard::Workload workload{std::move(table)};
  app.displays.clear();
  for (guard::SafeDisplay& display : screen.displays) {
    app.displays.push_back(
        {.settings = display.settings, .rotation = display.rotation, .device = screen.device});
    const guard::PictureSize size{display.settings.width, display.settings.height};
    workload.stand_ins.push_back({size, std::move(display)});
  }
  return workload;
}

Result<guard::Workload> show_fault_picture(const AppSpec& app) {
  SL_TRY_ASSIGN(const auto plan, signals::SignalPlan::load({}));
  SL_TRY_ASSIGN(auto table, signals::SignalTable::create(plan, signals::Timing::RealTime));
  guard::Workload workload{std::move(table)};
  for (const DisplaySpec& display : app.displays)
    workload.stand_ins.push_back({{display.settings.width, display.settings.height}});
  return workload;
}

}  // namespace

std::string safe_screen_folder(const std::string& toml_path, const RunOptions& options) {
  return options.state_folder.empty() ? default_state_folder(toml_path) : options.state_folder;
}

bool names_other_displays(const AppSpec& app, const RunOptions& options) {
  const auto screen = load_safe_screen(safe_screen_folder(app.path, options), app.path);
  const auto is_same = [](const DisplaySpec& named, const guard::SafeDisplay& stored) {
    return named.settings.connector == stored.settings.connector &&
           named.settings.mode == stored.settings.mode &&
           named.settings.layout == stored.settings.layout;
  };
  return screen && (screen->device != app.displays[0].device ||
                    !std::ranges::equal(app.displays, screen->displays, is_same));
}

Result<StandIn> make_stand_in(const std::string& toml_path, std::optional<AppSpec> app,
                              const RunOptions& options, const Error& cause) {
  if (!app) app.emplace().displays.resize(1);
  app->path = toml_path;
  auto workload = show_last_good_screen(*app, safe_screen_folder(toml_path, options));
  if (workload) {
    log_error("{}\nshowing the last good safe screen", cause.message);
  } else {
    log_error("{}\n{}\nshowing the fault picture", cause.message, workload.error().message);
    SL_TRY_ASSIGN(workload, show_fault_picture(*app));
  }
  workload->panels.resize(app->displays.size());
  workload->lamps.resize(app->displays.size());
  workload->stands_in_because = cause.message;
  return StandIn{std::move(*app), std::move(*workload)};
}

}  // namespace steadylight::app
