#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "guard/crew/kept_process.h"
#include "guard/crew/renderer_keeper.h"
#include "signals/reader.h"

namespace steadylight::guard {

/// The processes of one Workload.
class Crew {
 public:
  /// Starts the templates, which load the design. The sources take their first step before that,
  /// so that the first frame has their values. `options` needs only its start and listener.
  static Result<std::unique_ptr<Crew>> hire(CrewContext& context, Workload workload,
                                            signals::ReaderOptions options);
  Crew(CrewContext& context, Workload workload, Panels panels)
      : context_(context), workload_(std::move(workload)), panels_(std::move(panels)) {}
  ~Crew() { dismiss(); }

  const Workload& workload() const { return workload_; }
  Panels& panels() { return panels_; }
  /// One for each display, or none in a stand-in.
  std::span<const std::unique_ptr<RendererKeeper>> keepers() const { return keepers_; }
  /// In lockstep they are stepped by the supervisor, and there is no reader.
  signals::SignalReader& sources() { return *sources_; }

  /// Of each display's design. Empty while one is loading.
  std::optional<std::vector<PictureSize>> sizes() const;
  bool has_loaded() const;
  /// Why the app cannot run.
  std::optional<Error> refusal() const;

  /// Starts the processes of which there can be only one set: the reader and the services.
  Result<> go_on_duty();
  /// Call it before each sleep.
  void tend(Instant now, PollSet& polls);
  /// After a SIGCHLD.
  void reap(Instant now);
  /// Tells all to end, and does not wait.
  void dismiss() const;

 private:
  Result<> read_signals();

  CrewContext& context_;
  Workload workload_;
  Panels panels_;
  signals::ReaderOptions reader_options_;
  /// In real time, only until the first reader has them.
  std::optional<signals::SignalReader> sources_;
  std::shared_ptr<Pulse> reader_pulse_;
  std::optional<KeptProcess> reader_;
  std::vector<KeptProcess> services_;
  std::vector<std::unique_ptr<RendererKeeper>> keepers_;
};

}  // namespace steadylight::guard
