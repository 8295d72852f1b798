#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/base/result.h"

namespace steadylight::present {

inline constexpr std::size_t kMaxFrameLogBytes = std::size_t{1} << 30;

/// The rows of one swap chain in a frame log, by column. A missing value is NaN.
struct FrameTable {
  /// Such as "cluster on kms, display 0x1".
  std::string title;
  std::size_t rows = 0;
  /// The columns that `frames` uses, and each stage's. Action holds a PacingAction.
  std::map<std::string, std::vector<double>, std::less<>> columns;
  /// The names of the stages' columns, in the file's order.
  std::vector<std::string> stages;

  /// Empty if the log has no such column.
  std::span<const double> column(std::string_view name) const;
  /// NaN if the log has no such column.
  double at(std::string_view name, std::size_t row) const;
};

/// A last line that was cut short, as by a loss of power, is left out.
Result<std::vector<FrameTable>> read_frame_tables(std::string_view text, std::string_view path);

}  // namespace steadylight::present
