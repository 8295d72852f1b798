#include "app/tools/safe_screen_file.h"

#include "app/engine.h"
#include "app/loop/workload.h"
#include "app/prepare/safe_screen.h"
#include "app/prepare/stored_safe_screen.h"
#include "assets/image/png_writer.h"
#include "base/file.h"
#include "guard/safe/painter.h"
#include "signals/reader.h"

namespace steadylight::app {
namespace {

Result<> write_preview(const guard::SafeScreen& screen, const std::string& toml_path,
                       const SafeScreenRequest& request) {
  SL_TRY_ASSIGN(const auto table, make_safe_table(screen, "", toml_path, signals::Timing::Virtual));
  const Instant time(from_seconds(request.seconds.value_or(0)));
  if (request.seconds) {
    SL_TRY_ASSIGN(auto reader, signals::SignalReader::open(table, {}));
    reader.step(time);
  }
  const guard::SafeDisplay& display = screen.displays.front();
  SL_TRY_ASSIGN(auto painter,
                guard::SafePainter::create(display, table.plan().catalogue(), nullptr));
  SL_TRY_ASSIGN(auto view,
                signals::SignalView::open(table, signals::Viewer::Supervisor, painter.inputs()));
  view.update(time);
  painter.update(view.values(), time);
  Pixmap picture(display.settings.width, display.settings.height);
  painter.paint(picture.view());
  return assets::write_png(request.preview, picture.view());
}

}  // namespace

Result<std::string> build_safe_screen(const Definition& definition,
                                      const SafeScreenRequest& request) {
  SL_TRY_ASSIGN(const AppSpec app, read_app(definition.toml_path));
  SL_TRY_ASSIGN(const auto table, make_table(app, signals::Timing::Virtual, {}));
  const Definition only_drawing;
  for (std::size_t display = 0; display < app.displays.size(); ++display) {
    SL_TRY(Engine::load(app_on_display(app, display), display == 0 ? definition : only_drawing,
                        table));
  }
  SL_TRY_ASSIGN(const auto prepared,
                prepare_safe_screen(app, definition, table.plan().catalogue()));
  const std::string bytes = guard::write_safe_screen(prepared);
  std::string path = request.path.empty() ? built_safe_screen_path(app.path) : request.path;
  SL_TRY_ASSIGN(const auto screen, guard::read_safe_screen(bytes, path));
  SL_TRY(write_file(path, bytes));
  if (!request.preview.empty()) SL_TRY(write_preview(screen, app.path, request));
  return path;
}

}  // namespace steadylight::app
