#include "app/loop/workload.h"

#include <algorithm>
#include <thread>

#include "app/loop/renderer_process.h"
#include "app/loop/stand_in.h"
#include "app/prepare/lamp_rules.h"
#include "app/prepare/safe_screen.h"
#include "app/prepare/stored_safe_screen.h"
#include "assets/font/preload.h"
#include "base/log.h"

namespace steadylight::app {
namespace {

RendererSettings renderer_settings_of(const AppSpec& app, const RunOptions& options) {
  const bool must_repeat = options.fast && options.renderer == render::RendererKind::Auto;
  const bool stores =
      std::ranges::any_of(app.values, [](const auto& value) { return value.value.stored; });
  return {.kind = must_repeat ? render::RendererKind::Cpu : options.renderer,
          .threads = options.threads,
          .lockstep = options.fast,
          .audible = !options.fast && options.output != present::OutputKind::Virtual,
          .state_folder = stores ? state_folder_of(app, options) : ""};
}

/// Only the first display has the app's logic.
Result<RendererRecipe> make_recipe(const AppSpec& app, std::size_t display,
                                   const Definition& definition, const signals::SignalTable& table,
                                   RendererSettings settings) {
  static const Definition kOnlyDrawing;
  if (display != 0) settings.state_folder.clear();
  SL_TRY_ASSIGN(auto carryover, guard::Carryover::create());
  RendererRecipe recipe{display == 0 ? app : app_on_display(app, display),
                        display == 0 ? definition : kOnlyDrawing, table, std::move(settings),
                        std::move(carryover)};
  SL_TRY_ASSIGN(recipe.surfaces, SurfaceServices::create(recipe.app));
  return recipe;
}

Result<std::optional<guard::WatchedLamps>> lamps_of(const AppSpec& app, std::size_t display,
                                                    const Definition& definition) {
  guard::LampRules rules = lamp_rules_of(app, definition, display);
  if (rules.lamps.empty()) return std::nullopt;
  SL_TRY_ASSIGN(auto board, guard::LampBoard::create());
  return guard::WatchedLamps{std::move(rules), std::move(board), app.patience};
}

/// Keeps a copy in `folder`, unless that is empty.
Result<std::string> safe_screen_of(const RendererRecipe& first, const std::string& folder) {
  SL_TRY_ASSIGN(const guard::SafeScreen screen,
                prepare_safe_screen(first.app, first.definition, first.table.plan().catalogue()));
  std::string bytes = guard::write_safe_screen(screen);
  if (const Result<> stored = folder.empty() ? Result<>() : store_safe_screen(folder, bytes);
      !stored)
    log_warning("the safe screen was not stored: {}", stored.error().message);
  return bytes;
}

}  // namespace

std::string state_folder_of(const AppSpec& app, const RunOptions& options) {
  if (!options.state_folder.empty() || options.fast) return options.state_folder;
  return app.state.folder.empty() ? default_state_folder(app.path) : app.state.folder;
}

Result<signals::SignalTable> make_table(const AppSpec& app, signals::Timing timing,
                                        const HeldValues& held) {
  // It takes about as long as reading the sources, and every caller goes on to set text.
  const std::jthread preloading(assets::preload_text_libraries);
  SL_TRY_ASSIGN(const auto plan, signals::SignalPlan::load(app.signals));
  SL_TRY_ASSIGN(auto table, signals::SignalTable::create(plan, timing));
  Values(app, table).start(held, timing == signals::Timing::Virtual ? Instant() : monotonic_now());
  return table;
}

Result<guard::Workload> make_workload(const AppSpec& app, const Definition& definition,
                                      const RunOptions& options, HeldValues carried,
                                      FaultRecorder& recorder) {
  const RendererSettings settings = renderer_settings_of(app, options);
  if (!settings.state_folder.empty()) {
    std::ranges::move(recover_stored_values(settings.state_folder), std::back_inserter(carried));
  }
  const auto timing = options.fast ? signals::Timing::Virtual : signals::Timing::RealTime;
  SL_TRY_ASSIGN(const auto table, make_table(app, timing, carried));
  guard::Workload workload{table, panel_rules_of(app)};
  const auto recipes = std::make_shared<std::vector<RendererRecipe>>();
  for (std::size_t display = 0; display < app.displays.size(); ++display) {
    SL_TRY_ASSIGN(auto made, make_recipe(app, display, definition, table, settings));
    SL_TRY_ASSIGN(auto lamps, lamps_of(app, display, definition));
    if (lamps) made.lamp_board = lamps->board;
    workload.lamps.push_back(std::move(lamps));
    SL_TRY_ASSIGN(made.evidence, recorder.follow(made.app, table));
    const RendererRecipe& recipe = recipes->emplace_back(std::move(made));
    if (!recipe.surfaces) continue;
    for (const auto& [role, body] : recipe.surfaces->processes())
      workload.services.push_back({role, body, true});
  }
  workload.load = [recipes](std::size_t display) { return load_renderer((*recipes)[display]); };
  workload.has_monitor = !options.overlay;  // The overlay paints over lamps.
  const bool stores = options.service || !options.state_folder.empty();
  workload.prepare_safe_screen = [recipes,
                                  folder = stores ? safe_screen_folder(app.path, options) : ""] {
    return safe_screen_of(recipes->front(), folder);
  };
  return workload;
}

}  // namespace steadylight::app
