#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/logic/effects.h"
#include "app/logic/keys.h"
#include "app/logic/value_store.h"
#include "app/loop/exchange.h"
#include "guard/crew/workload.h"
#include "steadylight/render/renderer_kind.h"

namespace steadylight::app {

struct RendererSettings {
  render::RendererKind kind = render::RendererKind::Cpu;
  int threads = 1;
  bool lockstep = false;
  /// Whether chimes are played.
  bool audible = false;
  /// Empty stores nothing.
  std::string state_folder;
};

/// Runs the engine's passes, and sends on their effects and stored values.
class ReducerLoop {
 public:
  ReducerLoop(Engine& engine, const Definition& definition, std::shared_ptr<Exchange> exchange,
              const RendererSettings& settings);

  void set_clock(const present::RefreshClock& clock) { engine_.surfaces().set_clock(clock); }
  /// Makes one pass, for a picture of that size, and adds its changes to `order`.
  Result<> make_frame(int width, int height, const present::LivePlan& plan, FrameOrder& order);

  /// The body of the reducer thread. Sleeps until something changes, and then until the last safe
  /// moment before the next refresh. `order` holds changes that the looper has not seen.
  Result<> run(FrameOrder order, guard::RendererVitals& vitals);

 private:
  Result<> make_frame_on_time(const Permit& permit, present::LivePlan plan, FrameOrder& order);
  /// Returns whether a pass is needed.
  Result<bool> wait_for_work(Instant deadline, bool heed_signals);
  void take_keys();

  Engine& engine_;
  std::shared_ptr<Exchange> exchange_;
  bool lockstep_;
  EffectRunner effects_;
  std::optional<ValueSaver> saver_;
  KeyDevices keys_;
  std::vector<int> polled_;
  std::array<int, 2> size_{};
  UpdatePolicy policy_;
};

}  // namespace steadylight::app
