#include "app/tools/check.h"

#include "app/engine.h"
#include "app/loop/launch.h"

namespace steadylight::app {

Result<> check_app(const Definition& definition) {
  SL_TRY_ASSIGN(const AppSpec app, read_app(definition.toml_path));
  SL_TRY_ASSIGN(const auto table, make_table(app, signals::Timing::Virtual, {}));
  const Result<> logs = table.plan().check_logs();
  const Result<> bindings =
      Engine::load(app, definition, table, true).and_then([](const auto& engine) {
        displaylist::Patch patch;
        return engine->pass({}, {}, patch).map([](UpdatePolicy) {});
      });
  if (!logs && !bindings) return fail("{}\n{}", bindings.error().message, logs.error().message);
  return logs ? bindings : logs;
}

}  // namespace steadylight::app
