#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "signals/table/view.h"
#include "steadylight/present/backlight.h"
#include "steadylight/present/output.h"
#include "steadylight/signals/expression.h"

namespace steadylight::guard {

/// How one display follows the signals. An empty expression turns its part off.
struct PanelRule {
  /// Starts each error about it.
  std::string origin;
  /// The display is off while this is false. With no data it is on.
  std::string ignition;
  /// The brightness in percent. With no data it is full.
  std::string backlight;
  std::string backlight_device;
  double backlight_floor = 5;
};

/// Switches displays and dims their backlights. It runs in the supervisor, so that a renderer that
/// hangs cannot leave a screen dark.
class Panels {
 public:
  /// There is one rule for each display. Opens no device.
  static Result<Panels> compile(std::span<const PanelRule> rules,
                                const signals::SignalTable& table);

  /// One that is missing is logged, since gauges at the wrong brightness beat no gauges. Away from
  /// KMS, only a backlight that is named by its path is used.
  void open_backlights(present::OutputKind output);
  /// Call `update` at the start, when this is readable, and at `next_change`.
  int fd() const { return view_ ? view_->wake_fd() : -1; }
  Instant next_change() const { return next_change_; }
  void update(present::Output& output, Instant now);

 private:
  struct Formula {
    signals::Expression expression;
    signals::ExpressionState state;
  };
  struct Panel {
    PanelRule rule;
    std::optional<Formula> ignition;
    std::optional<Formula> level;
    std::optional<present::Backlight> backlight;
    bool write_failed = false;
  };

  signals::Value evaluate(Formula& formula, Instant now);

  std::vector<Panel> panels_;
  std::optional<signals::SignalView> view_;
  Instant next_change_ = Instant::min();
};

}  // namespace steadylight::guard
