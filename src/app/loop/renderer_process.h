#pragma once

#include "app/loop/reducer_loop.h"
#include "guard/link.h"

namespace steadylight::app {

/// The body of the renderer's process: loads the design, and runs the reducer and the looper.
Result<> run_renderer(const AppSpec& app, const Definition& definition,
                      const signals::SignalTable& table, const RendererSettings& settings,
                      const guard::LinkToSupervisor& link, int stop_fd);

}  // namespace steadylight::app
