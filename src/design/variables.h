#pragma once

#include <map>
#include <string>
#include <variant>

#include "steadylight/base/color.h"
#include "steadylight/base/result.h"

namespace steadylight::design {

/// A value that a variable may replace.
template <typename T>
struct Bound {
  /// The designed value. It stands if there is no such variable.
  T value{};
  /// A variable's id, or empty.
  std::string variable;

  bool operator==(const Bound&) const = default;
};

struct Alias {
  std::string variable;

  bool operator==(const Alias&) const = default;
};

using VariableValue = std::variant<bool, float, std::string, Color, Alias>;

struct Variable {
  std::string name;
  std::string collection;                       ///< An id.
  std::map<std::string, VariableValue> values;  ///< By mode id.
};

struct Collection {
  std::string name;
  std::string default_mode;                  ///< An id.
  std::map<std::string, std::string> modes;  ///< From name to id.
};

/// From collection id to mode id.
using Modes = std::map<std::string, std::string>;

/// Plain data, so that an app can copy a document's variables and add its own.
struct Variables {
  std::map<std::string, Collection> collections;  ///< By id.
  std::map<std::string, Variable> variables;      ///< By id.

  /// The id of the collection with this name.
  Result<std::string> collection_id(const std::string& name) const;
  /// Turns collection names and mode names into ids.
  Result<Modes> modes_by_name(const std::map<std::string, std::string>& names) const;

  /// Follows aliases. A collection that `modes` leaves out takes its default mode. If `theme` is
  /// a collection's id, its variable of the same name stands in for any other. Null if there is no
  /// such variable or value, or if aliases run in a circle.
  const VariableValue* find(const std::string& id, const Modes& modes,
                            const std::string& theme = {}) const;

  template <typename T>
  const T& resolve(const Bound<T>& bound, const Modes& modes, const std::string& theme = {}) const {
    if (bound.variable.empty()) return bound.value;
    const T* value = std::get_if<T>(find(bound.variable, modes, theme));
    return value ? *value : bound.value;
  }

  /// Fails, naming the variables, if aliases run in a circle in any choice of modes.
  Result<> check_aliases() const;
};

}  // namespace steadylight::design
