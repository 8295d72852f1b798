#include "app/tools/check.h"

#include "app/engine.h"
#include "app/loop/workload.h"
#include "app/tools/covered_lamps.h"

namespace steadylight::app {

Result<> check_app(const Definition& definition) {
  SL_TRY_ASSIGN(const AppSpec app, read_app(definition.toml_path));
  SL_TRY_ASSIGN(const auto table, make_table(app, signals::Timing::Virtual, {}));
  std::string problems;
  const auto note = [&](const auto& result) {
    if (!result) problems += (problems.empty() ? "" : "\n") + result.error().message;
  };
  const Definition only_drawing;
  for (std::size_t display = 0; display < app.displays.size(); ++display) {
    const auto engine = Engine::load(app_on_display(app, display),
                                     display == 0 ? definition : only_drawing, table, true);
    note(engine);
    displaylist::Patch patch;
    if (engine) note((*engine)->pass({}, {}, patch));
    note(find_covered_lamps(app_on_display(app, display), display == 0 ? definition : only_drawing,
                            table.plan().catalogue()));
  }
  note(guard::Panels::compile(panel_rules_of(app), table));
  note(table.plan().check_logs());
  return problems.empty() ? Result<>() : fail("{}", problems);
}

}  // namespace steadylight::app
