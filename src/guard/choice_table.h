#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/signals/value.h"

namespace steadylight::guard {

bool same_letters(std::string_view a, std::string_view b);

/// From a value to the index of an outcome.
struct ChoiceTable {
  struct Row {
    /// The label or text that it stands for, in any letter case.
    std::string text;
    /// The numbers that it stands for, ends included.
    std::optional<std::array<double, 2>> range;
    std::size_t outcome = 0;
  };

  std::vector<Row> rows;
  std::optional<std::size_t> otherwise;
  std::optional<std::size_t> no_data;

  /// A value that has no mapping counts as no data.
  std::optional<std::size_t> pick(const signals::Value& value, signals::ValueType type) const;
};

}  // namespace steadylight::guard
