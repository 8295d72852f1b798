#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "signals/text/lines.h"
#include "steadylight/base/clock.h"

namespace steadylight::signals {

/// Its texts are valid until the next row is read.
struct CsvRow {
  Duration time{};
  std::string_view signal;
  std::string_view value;
  std::string_view unit;
};

/// Reads rows of time, signal and value, as programs and spreadsheets write them.
class CsvRows {
 public:
  explicit CsvRows(Lines lines) : lines_(std::move(lines)) {}

  /// Empty at the end. After a failure it goes on with the next line.
  Result<std::optional<CsvRow>> next();
  Result<> rewind();
  const Lines& lines() const { return lines_; }

 private:
  enum Column : std::uint8_t { Time, Signal, Reading, Unit };
  static constexpr std::size_t kMaxColumns = 32;

  Result<> split(std::string_view line);
  /// Takes the separator and the columns from the header or the first row. False for neither.
  bool find_layout(std::string_view line);
  bool read_header();
  std::string_view cell(Column column);
  std::string_view number_cell(Column column);

  Lines lines_;
  char separator_ = 0;
  bool has_header_ = false;
  std::size_t column_count_ = 3;
  std::array<std::size_t, 4> places_ = {0, 1, 2, kMaxColumns};
  bool in_milliseconds_ = false;
  /// Whether a number has had this mark, and whether a value had it where it may group thousands.
  struct Mark {
    bool seen = false;
    bool may_group = false;
  };
  Mark point_;
  Mark comma_;
  /// The line, with quotes undone in place. The cells point into it.
  std::string line_;
  std::array<std::string_view, kMaxColumns> cells_;
  std::size_t cell_count_ = 0;
  std::size_t separator_count_ = 0;
  std::string recoded_;
};

struct CsvSignal {
  std::string unit;
  /// The values that are not numbers, up to a limit, and the line where each first is.
  std::map<std::string, int, std::less<>> words;
};

struct CsvSurvey {
  std::map<std::string, CsvSignal, std::less<>> signals;
  /// The rows in order of time, if the file does not have them so.
  std::optional<std::string> sorted;
};

/// Checks every row.
Result<CsvSurvey> survey_csv(Lines lines);

}  // namespace steadylight::signals
