#pragma once

#include <memory>

#include "app/loop/reducer_loop.h"
#include "app/record/fault_recorder.h"
#include "app/surfaces/services.h"
#include "guard/crew/workload.h"
#include "guard/process/carryover.h"

namespace steadylight::app {

/// All that one display's renderers are made from. It is put together before any fork.
struct RendererRecipe {
  AppSpec app;
  const Definition& definition;
  signals::SignalTable table;
  RendererSettings settings;
  guard::Carryover carryover;
  /// Null if the display has no surfaces.
  std::shared_ptr<const SurfaceServices> surfaces;
  /// Empty if it has no telltales.
  std::optional<guard::LampBoard> lamp_board;
  std::shared_ptr<const Evidence> evidence;
};

/// Loads the design, in the process that is to fork the renderers. Borrows `recipe`.
Result<std::unique_ptr<guard::RendererTemplate>> load_renderer(const RendererRecipe& recipe);

}  // namespace steadylight::app
