#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "app/bind/model_fields.h"
#include "app/logic/alerts.h"
#include "app/logic/rules.h"
#include "app/prepare/lamp_reporter.h"
#include "app/record/witness.h"
#include "app/surfaces/surface_nodes.h"
#include "signals/table/view.h"

namespace steadylight::app {

/// When the inputs that a pass was the first to see had arrived.
struct InputTimes {
  std::optional<Instant> earliest;
  std::optional<Instant> mean;
};

/// All that the reducer thread does: from signals and actions to changes of the display list. It
/// makes no thread and reads no clock but to time the reducer.
class Engine final : public Cluster {
 public:
  /// Borrows `definition` and `table`, whose values must have been started. The error has a line
  /// for each wrong name, wrong unit and missing font or image. `thorough` is for `check`.
  static Result<std::unique_ptr<Engine>> load(AppSpec app, const Definition& definition,
                                              const signals::SignalTable& table,
                                              bool thorough = false);

  const AppSpec& app() const { return app_; }
  const Findings& findings() const { return findings_; }
  /// Of the root, in pixels at the display's `scale`, or at 1.
  int width() const;
  int height() const;
  /// Scales the root to fit a target, and centres it. With a `scale`, lays it out to fill it.
  void fit(int width, int height);

  /// Saves to `carryover` after each pass. If an earlier engine has done so, this one goes on from
  /// there and returns true: its next pass jumps to the present, and repeats no chime.
  Result<bool> carry_on_in(const guard::Carryover& carryover);

  /// Borrows `witness`.
  void be_witnessed_by(Witness* witness) { witness_ = witness; }
  /// All that it remembers, but for signals, transitions and the state of an app in C++.
  void save_state(std::string& bytes) const;
  /// Before the first pass. False if an engine of another app has saved it.
  bool restore_state(std::string_view bytes);

  /// Starts a thread, so the process must not fork after it.
  void decode_images_ahead();

  /// Readable when signals have changed.
  int wake_fd() const { return view_->wake_fd(); }
  /// From the next pass on, tells the monitor where the telltales are. Their rules go on from what
  /// the board remembers. Only the renderer that has the display may call it.
  void report_lamps_to(const guard::LampBoard& board) { reporter_.emplace(binder_, scene_, board); }
  const Binder& binder() const { return binder_; }
  scene::Scene& scene() { return scene_; }
  SurfaceNodes& surfaces() { return surfaces_; }
  void post(Action action);
  /// Reads the signals as they are at `read`, reduces the actions, and appends to `patch` what
  /// changes for a frame that is seen at `shown`. After an error, the picture must not be used.
  Result<UpdatePolicy> pass(Instant read, Instant shown, displaylist::Patch& patch);

  Effects take_effects() { return std::exchange(effects_, {}); }
  std::optional<HeldValues> take_stored_values() { return values_.take_stored(); }
  /// Of the last pass.
  const InputTimes& input_times() const { return input_times_; }

  Instant now() const override { return now_; }
  signals::Value value(Input input) const override;
  Result<> set(std::string_view name, const signals::Value& value) override;
  void acknowledge_alert() override { alerts_.acknowledge(); }
  Effects reduce_by_default(const Action& action) override { return rules_.reduce(action, *this); }

  Engine(AppSpec app, const Definition& definition, const signals::SignalTable& table,
         scene::Resources resources, scene::Scene scene);

 private:
  std::optional<float> fixed_scale() const { return app_.displays[app_.display].scale; }
  Result<> compile(bool thorough);
  Result<> open_view();
  void watch_inputs();
  std::span<const signals::SignalId> read_signals(Instant read);
  void note_arrivals(std::span<const signals::SignalId> changed);
  void settle(Instant read);
  void reduce(const Action& action);
  Result<> present();
  Result<bool> resolve(displaylist::Patch& patch);

  AppSpec app_;
  const Definition& definition_;
  const signals::SignalTable& table_;
  scene::Scene scene_;
  Problems problems_;
  Watchers watchers_;
  Binder binder_;
  Values values_;
  std::deque<Action> actions_;
  Rules rules_;
  Alerts alerts_;
  SurfaceNodes surfaces_{binder_, scene_};
  std::optional<LampReporter> reporter_;
  Scope* root_ = nullptr;
  std::vector<const Reading*> inputs_;
  std::vector<FieldCopier> fields_;
  std::optional<signals::SignalView> view_;
  std::optional<guard::Carryover> carryover_;
  Witness* witness_ = nullptr;
  Findings findings_;
  Size size_;
  Transform output_;
  std::array<int, 2> target_size_{};
  Instant now_ = Instant::min();
  UpdatePolicy presenter_due_ = UpdatePolicy::now();
  Effects effects_;
  InputTimes input_times_;
};

}  // namespace steadylight::app
