#pragma once

#include <optional>
#include <string_view>

#include "steadylight/app/actions.h"
#include "steadylight/base/clock.h"
#include "steadylight/base/result.h"
#include "steadylight/signals/value.h"

namespace steadylight::app {

/// The framework's part of an app's state. Use it only within the call that it was given to.
class Cluster {
 public:
  /// When the frame that is being made will be seen.
  virtual Instant now() const = 0;
  /// It has no data once a signal that it needs is stale.
  virtual signals::Value value(Input input) const = 0;

  std::optional<double> number(Input input) const {
    const signals::Value found = value(input);
    return found.has_data ? std::optional(found.number) : std::nullopt;
  }

  /// Changes one of the TOML file's `[values]`. An option is given as text. Inputs see it when the
  /// action has been reduced.
  virtual Result<> set(std::string_view name, const signals::Value& value) = 0;
  /// Dismisses the alert on screen, if it allows that.
  virtual void acknowledge_alert() = 0;
  /// Runs the TOML file's `[[on]]` rules, and chimes for alerts.
  virtual Effects reduce_by_default(const Action& action) = 0;

 protected:
  ~Cluster() = default;
};

}  // namespace steadylight::app
