#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/base/result.h"
#include "steadylight/signals/value.h"

namespace steadylight::signals {

struct SignalInfo {
  std::string name;
  ValueType type = ValueType::Number;
  std::string unit;           ///< Of the values in the table. A VSS name is held in its own unit.
  std::vector<Label> labels;  ///< Sorted by value, which is in `unit`.
  std::string why_text;       ///< For errors: the line of a CSV that made it a Text.

  /// Empty if the value has no label.
  std::string_view label_of(double value) const;
  /// The error names the nearest label.
  Result<double> value_of(std::string_view label) const;
};

/// The signals of one app.
class Catalogue {
 public:
  /// The name must be new.
  SignalId add(SignalInfo signal);

  std::optional<SignalId> find(std::string_view name) const;
  /// The error names the nearest signal.
  Result<SignalId> require(std::string_view name) const;

  const SignalInfo& operator[](SignalId id) const { return signals_[index_of(id)]; }
  std::span<const SignalInfo> all() const { return signals_; }
  std::vector<SignalId> ids() const;
  std::size_t size() const { return signals_.size(); }

 private:
  std::vector<SignalInfo> signals_;
  std::map<std::string, SignalId, std::less<>> ids_;
};

}  // namespace steadylight::signals
