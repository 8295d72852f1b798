#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/bind/watchers.h"
#include "app/spec/app_spec.h"
#include "signals/table/table.h"

namespace steadylight::app {

/// A number, or a text or an option's name.
using HeldValue = std::variant<double, std::string>;
using HeldValues = std::vector<Named<HeldValue>>;

/// What a table holds of the values in `specs`. `only_stored` leaves the others out.
HeldValues held_values(std::span<const Named<ValueSpec>> specs, const signals::Catalogue& catalogue,
                       std::span<const signals::Value> table, bool only_stored = false);

/// Writes the `[values]` of an app to the signal table, within their limits.
class Values {
 public:
  /// Borrows both.
  Values(const AppSpec& app, const signals::SignalTable& table)
      : specs_(app.values), table_(table) {}

  /// Gives each value that of `held`, if it is there and still fits, and else its initial one.
  void start(const HeldValues& held, Instant now);
  /// Keeps the values that have an `integrate` growing, and those that are stored in view.
  void watch(Watchers& watchers, Problems& problems);

  /// The error names the nearest value.
  Result<const ValueSpec*> find(std::string_view name) const;
  Result<> set(std::string_view name, const signals::Value& value, Instant now);
  /// Moves a value by that many steps or options.
  Result<> step(std::string_view name, int steps, Instant now);

  /// Whether the table was written since the last call.
  bool take_written() { return std::exchange(written_, false); }
  /// All the stored values, if any of them changed since the last call.
  std::optional<HeldValues> take_stored();

 private:
  void integrate(const Named<ValueSpec>& value, Watchers& watchers, Problems& problems);
  signals::SignalId id_of(std::string_view name) const;

  std::span<const Named<ValueSpec>> specs_;
  const signals::SignalTable& table_;
  const Watchers* watchers_ = nullptr;
  bool written_ = false;
  bool stored_changed_ = false;
};

}  // namespace steadylight::app
