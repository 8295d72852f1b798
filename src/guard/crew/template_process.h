#pragma once

#include <array>
#include <variant>

#include "guard/crew/crew_context.h"
#include "guard/crew/workload.h"

// A template is the process that loads a display's design once and forks its renderers, so that a
// restart reads no file and finds the layout and the strips ready. Its renderers end with it.
namespace steadylight::guard {

/// Kills the renderer, if there is one, and starts the next. Its end of the link comes along.
struct StartRenderer {
  /// Names it in the answers.
  std::int64_t serial = 0;
  PictureSize size;
  bool avoids_gpu = false;
};

struct KillRenderer {};

/// The design is loaded, and has this size.
struct TemplateLoaded {
  PictureSize size;
};

/// The first pass has succeeded.
struct TemplateReady {};

struct RendererStarted {
  std::int64_t serial = 0;
  int pid = 0;
};

struct RendererEnded {
  std::int64_t serial = 0;
  Fate::Kind kind = Fate::Kind::Failed;
  std::array<char, 1024> text{};
};

using ToTemplate = std::variant<StartRenderer, KillRenderer>;
using FromTemplate = std::variant<TemplateLoaded, TemplateReady, RendererStarted, RendererEnded>;
using LinkToTemplate = Link<ToTemplate, FromTemplate>;

/// The body of a template's process. In lockstep no restart is in a hurry, so it saves the fork
/// and becomes the renderer itself.
Result<> run_template(const Workload& workload, std::size_t display, OwnedFd socket,
                      RendererVitals& vitals, const CrewContext& context);

}  // namespace steadylight::guard
