#include "app/loop/launch.h"

#include <algorithm>

#include "app/loop/capture.h"
#include "app/loop/file_watch.h"
#include "app/loop/looper.h"
#include "app/loop/stand_in.h"
#include "app/loop/workload.h"
#include "app/prepare/lamp_rules.h"
#include "app/record/playback.h"
#include "base/log.h"
#include "steadylight/buffers/serve.h"

namespace steadylight::app {
namespace {

Result<std::optional<signals::Listener>> open_listener(const RunOptions& options) {
  if (options.socket.empty() && options.fast) return std::nullopt;
  const bool is_default = options.socket.empty();
  auto listener =
      signals::Listener::open(is_default ? signals::default_socket_path() : options.socket);
  if (listener) return std::optional(std::move(*listener));
  if (!is_default) return Failure(listener.error());
  log_warning("{}; this app has no socket, unless --socket names one", listener.error().message);
  return std::nullopt;
}

std::function<Result<>()> buffer_service_of(const AppSpec& app) {
  if (!app.buffers) return {};
  buffers::ServeOptions options;
  if (!app.buffers->socket.empty()) options.socket_path = app.buffers->socket;
  if (!app.buffers->heaps.empty()) options.heaps = app.buffers->heaps;
  return [options] { return buffers::serve(options); };
}

void warn_of_surprises(const AppSpec& app, const RunOptions& options) {
  for (const std::string* path : {&options.screenshot, &options.record}) {
    if (!path->empty() && !path->ends_with("png")) log_warning("{} will hold a PNG", *path);
  }
  if (options.fast && !options.frames && !options.seconds &&
      std::ranges::any_of(app.signals.sources, &signals::SourceConfig::loop)) {
    log_warning("a replay loops, so without --frames or --seconds this runs until it is stopped");
  }
}

Result<> check_options(const RunOptions& options) {
  if (options.fast && options.watch) return fail("--fast runs without --watch");
  if (options.fast && options.service) return fail("--fast runs without --service");
  if (options.hold && !options.fast) return fail("--hold needs --fast");
  const bool real_display =
      options.output == present::OutputKind::Kms || options.output == present::OutputKind::Window;
  if (options.fast && real_display && !options.frame_log.empty()) {
    return fail("--frame-log cannot mix the clock of --fast with a real display's");
  }
  return {};
}

/// With --fast, no frame may be lost to a refusal.
bool needs_linear_buffers(const AppSpec& app, const Definition& definition,
                          const RunOptions& options, std::size_t display) {
  return options.fast || !options.screenshot.empty() || !options.record.empty() ||
         !lamp_rules_of(app, definition, display).lamps.empty();
}

guard::OutputLoopSettings output_settings_of(const AppSpec& app, const Definition& definition,
                                             const RunOptions& options) {
  using present::OutputKind;
  const DisplaySpec& first = app.displays[0];
  const OutputKind kind =
      options.fast && options.output == OutputKind::Auto ? OutputKind::Virtual : options.output;
  const auto either = [](const std::string& option, const std::string& key) {
    return option.empty() ? key : option;
  };
  guard::OutputLoopSettings settings{
      .output = {.kind = kind,
                 .displays = {},
                 .device = either(options.device, first.device),
                 .device_fd = options.device_fd || !options.device.empty() ? options.device_fd
                                                                           : first.device_fd,
                 .virtual_clock = options.fast && kind == OutputKind::Virtual},
      .screens = {},
      .frame_log = {.path = options.frame_log,
                    .application = "steadylight",
                    .stages = {kStageNames.begin(), kStageNames.end()}}};
  for (const DisplaySpec& display : app.displays) {
    settings.output.displays.push_back(display.settings);
    settings.screens.push_back(
        {display.rotation, options.overlay,
         !needs_linear_buffers(app, definition, options, settings.screens.size())});
  }
  settings.output.displays[0].connector = either(options.connector, first.settings.connector);
  settings.output.displays[0].mode = either(options.mode, first.settings.mode);
  settings.screens[0].rotation = options.rotation.value_or(first.rotation);
  return settings;
}

/// One run: of the app, and then of its stand-in if a service's app does not load.
class Launch {
 public:
  Launch(const Definition& definition, RunOptions options, const FlipObserver& observer)
      : definition_(definition), options_(std::move(options)), observer_(observer) {
    options_.service |= guard::has_service_manager() && !options_.fast;
  }

  Result<guard::Ending> run() {
    SL_TRY_ASSIGN(watchdogs_, guard::Watchdogs::open(options_.watchdog));
    const Result<AppSpec> app = read_app(definition_.toml_path);
    recorder_.emplace(app ? state_folder_of(*app, options_)
                          : safe_screen_folder(definition_.toml_path, options_));
    SL_TRY_ASSIGN(guard::Ending ending, run_app(app));
    // An update may name a connector or a mode that the vehicle does not have.
    if (ending.no_display && options_.service && app && names_other_displays(*app, options_))
      ending = {.refusal = ending.no_display};
    if (ending.refusal && options_.service) {
      SL_TRY_ASSIGN(StandIn stand_in,
                    make_stand_in(definition_.toml_path, app ? std::optional(*app) : std::nullopt,
                                  options_, *ending.refusal));
      stand_in_table_ = stand_in.workload.table;
      SL_TRY_ASSIGN(ending, supervise(stand_in.app, std::move(stand_in.workload)));
    }
    if (result_of(ending)) watchdogs_.say_stopping();
    return ending;
  }

 private:
  Result<guard::Ending> run_app(const Result<AppSpec>& app) {
    auto workload = app.and_then([&](const AppSpec& spec) {
      return make_workload(spec, definition_, options_, {}, *recorder_);
    });
    if (!workload) return guard::Ending{.refusal = workload.error()};
    warn_of_surprises(*app, options_);
    return supervise(*app, std::move(*workload));
  }

  Result<guard::Ending> supervise(const AppSpec& app, guard::Workload workload) {
    SL_TRY_ASSIGN(const auto listener, open_listener(options_));
    Capture capture(options_);
    const auto on_shown = [&](const present::Display& display, const guard::Flip& flip) {
      if (observer_) observer_(display, flip);
      if (flip.by_renderer()) recorder_->note_flip(flip.report.time);
      return capture.add(display, flip.report.time);
    };
    guard::SupervisorSettings settings{
        .display = output_settings_of(app, definition_, options_),
        .lockstep = options_.fast,
        .hold = options_.hold,
        .service = options_.service,
        .priority = app.displays[0].priority,
        .frames = options_.frames,
        .seconds = options_.seconds,
        .listener = listener ? &*listener : nullptr,
        .watchdogs = &watchdogs_,
        .buffer_service = buffer_service_of(app),
        .on_shown = on_shown,
        .on_fault = std::bind_front(&FaultRecorder::note_fault, &*recorder_),
        .on_end = std::bind_front(&Capture::finish, &capture)};
    if (options_.watch || stand_in_table_) {
      // The next version may have telltales, and the monitor reads only linear buffers.
      for (guard::ScreenSettings& screen : settings.display.screens) screen.may_tile = false;
      SL_TRY_ASSIGN(watch_, FileWatch::create());
      watch_.follow(files_of(app));
      settings.reload_fd = watch_.fd();
      settings.reload = std::bind_front(&Launch::reload_if_saved, this);
    }
    return guard::supervise(std::move(workload), settings);
  }

  /// A stand-in gives way to a mended app even without `--watch`.
  std::optional<Result<guard::Workload>> reload_if_saved(const signals::SignalTable& running) {
    const bool stands_in = stand_in_table_ && &stand_in_table_->shared() == &running.shared();
    if (!watch_.take_change() || !(options_.watch || stands_in)) return std::nullopt;
    return reload(running);
  }

  /// Reads the app again. Its values go on from where `running` has them.
  Result<guard::Workload> reload(const signals::SignalTable& running) {
    SL_TRY_ASSIGN(const AppSpec app, read_app(definition_.toml_path));
    watch_.follow(files_of(app));
    const signals::Catalogue& known = running.plan().catalogue();
    SL_TRY_ASSIGN(auto view,
                  signals::SignalView::open(running, signals::Viewer::Supervisor, known.ids()));
    view.update(monotonic_now());
    return make_workload(app, definition_, options_, held_values(app.values, known, view.values()),
                         *recorder_);
  }

  const Definition& definition_;
  RunOptions options_;
  const FlipObserver& observer_;
  guard::Watchdogs watchdogs_;
  std::optional<FaultRecorder> recorder_;
  FileWatch watch_;
  std::optional<signals::SignalTable> stand_in_table_;
};

}  // namespace

Result<guard::Ending> launch(const Definition& definition, const RunOptions& options,
                             const FlipObserver& observer) {
  SL_TRY(check_options(options));
  if (options.replay.empty()) return Launch(definition, options, observer).run();
  SL_TRY_ASSIGN(const AppSpec app, read_app(definition.toml_path));
  SL_TRY(play_fault_record(app, definition, options, output_settings_of(app, definition, options)));
  return guard::Ending{};
}

Result<> result_of(const guard::Ending& ending) {
  if (ending.refusal) return Failure(*ending.refusal);
  if (ending.no_display) return Failure(*ending.no_display);
  return {};
}

Result<> run(const Definition& definition, const RunOptions& options) {
  return launch(definition, options).and_then(result_of);
}

}  // namespace steadylight::app
