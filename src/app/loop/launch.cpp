#include "app/loop/launch.h"

#include <algorithm>

#include "app/loop/capture.h"
#include "app/loop/file_watch.h"
#include "app/loop/looper.h"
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
  if (options.hold && !options.fast) return fail("--hold needs --fast");
  const bool real_display =
      options.output == present::OutputKind::Kms || options.output == present::OutputKind::Window;
  if (options.fast && real_display && !options.frame_log.empty()) {
    return fail("--frame-log cannot mix the clock of --fast with a real display's");
  }
  return {};
}

/// With --watch, the next version may have telltales. With --fast, no frame may be lost to a
/// refusal.
bool needs_linear_buffers(const AppSpec& app, const Definition& definition,
                          const RunOptions& options, std::size_t display) {
  return options.fast || options.watch || !options.screenshot.empty() || !options.record.empty() ||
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

/// Reads the app again. Its values go on from where `running` has them.
Result<guard::Workload> reload(const Definition& definition, const RunOptions& options,
                               const signals::SignalTable& running, FileWatch& watch,
                               FaultRecorder& recorder) {
  SL_TRY_ASSIGN(const AppSpec app, read_app(definition.toml_path));
  watch.follow(files_of(app));
  const signals::Catalogue& known = running.plan().catalogue();
  SL_TRY_ASSIGN(auto view,
                signals::SignalView::open(running, signals::Viewer::Supervisor, known.ids()));
  view.update(monotonic_now());
  return make_workload(app, definition, options, held_values(app.values, known, view.values()),
                       recorder);
}

}  // namespace

Result<guard::Ending> launch(const Definition& definition, const RunOptions& options) {
  SL_TRY(check_options(options));
  SL_TRY_ASSIGN(const AppSpec app, read_app(definition.toml_path));
  if (!options.replay.empty()) {
    SL_TRY(
        play_fault_record(app, definition, options, output_settings_of(app, definition, options)));
    return guard::Ending{};
  }
  FaultRecorder recorder(state_folder_of(app, options));
  SL_TRY_ASSIGN(auto workload, make_workload(app, definition, options, {}, recorder));
  SL_TRY_ASSIGN(const auto listener, open_listener(options));
  warn_of_surprises(app, options);
  Capture capture(options);
  const auto on_shown = [&](const present::Display& display, Instant time) {
    recorder.note_flip(time);
    return capture.add(display, time);
  };
  guard::SupervisorSettings settings{
      .display = output_settings_of(app, definition, options),
      .lockstep = options.fast,
      .hold = options.hold,
      .priority = app.displays[0].priority,
      .frames = options.frames,
      .seconds = options.seconds,
      .listener = listener ? &*listener : nullptr,
      .buffer_service = buffer_service_of(app),
      .on_shown = on_shown,
      .on_fault = std::bind_front(&FaultRecorder::note_fault, &recorder),
      .on_end = std::bind_front(&Capture::finish, &capture)};
  if (!options.watch) return guard::supervise(std::move(workload), settings);

  SL_TRY_ASSIGN(FileWatch watch, FileWatch::create());
  watch.follow(files_of(app));
  settings.reload_fd = watch.fd();
  settings.reload = [&](const signals::SignalTable& running) {
    return watch.take_change()
               ? std::optional(reload(definition, options, running, watch, recorder))
               : std::nullopt;
  };
  return guard::supervise(std::move(workload), settings);
}

Result<> run(const Definition& definition, const RunOptions& options) {
  SL_TRY_ASSIGN(const guard::Ending ending, launch(definition, options));
  if (ending.refusal) return Failure(*ending.refusal);
  if (ending.no_display) return Failure(*ending.no_display);
  return {};
}

}  // namespace steadylight::app
