#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "guard/child.h"
#include "guard/link.h"
#include "guard/panels.h"
#include "signals/reader.h"

namespace steadylight::guard {

/// One version of an app.
struct Workload {
  signals::SignalTable table;
  /// The body of a display's renderer process. It returns when `stop_fd` is readable.
  std::function<Result<>(std::size_t display, const LinkToSupervisor&, int stop_fd)> renderer;
  /// One for each display.
  std::vector<PanelRule> panels = std::vector<PanelRule>(1);
};

/// The processes of one Workload.
struct Crew {
  struct Renderer {
    LinkToRenderer link;
    Child process;
    std::optional<Ready> ready;
  };

  /// Starts the renderers. The sources take their first step before that, at `now`, so that the
  /// first frame has their values.
  static Result<std::unique_ptr<Crew>> hire(const Workload& workload,
                                            const signals::ReaderOptions& options, Instant now,
                                            int stop_fd);

  /// The first renderer that is still loading, or null.
  Renderer* loading();

  signals::SignalTable table;
  Panels panels;
  /// Until it moves to `reader`.
  std::optional<signals::SignalReader> sources;
  std::optional<Child> reader;
  std::vector<Renderer> renderers;
};

}  // namespace steadylight::guard
