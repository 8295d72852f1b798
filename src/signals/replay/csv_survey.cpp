#include "signals/table/shared_table.h"
#include "signals/text/words.h"
#include "signals/wiring.h"

namespace steadylight::signals {
namespace {

constexpr std::size_t kMaxSurveyedWords = 256;
constexpr std::size_t kMaxUnsortedRows = 2'000'000;

std::string csv_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

Result<std::string> sort_rows(CsvRows rows) {
  std::multimap<Duration, std::string> timed;
  while (true) {
    SL_TRY_ASSIGN(const std::optional<CsvRow> row, rows.next());
    if (!row) break;
    if (timed.size() == kMaxUnsortedRows)
      return rows.lines().fault(
          fmt::format("a file of over {} rows must be sorted by time", kMaxUnsortedRows));
    timed.emplace(row->time, csv_quoted(row->signal) + ',' + csv_quoted(row->value));
  }
  std::string text;
  for (const auto& [time, cells] : timed)
    text += fmt::format("{:.9f},{}\n", to_seconds(time - timed.begin()->first), cells);
  return text;
}

/// Such as -12.5. It spares most rows the conversion of their number.
bool is_short_decimal(std::string_view text) {
  take_prefix(text, "-");
  if (text.size() > 64 || take_while(text, is_digit).empty()) return false;
  if (take_prefix(text, ".")) take_while(text, is_digit);
  return text.empty();
}

Result<> survey_row(const CsvRow& row, int line, CsvSurvey& survey) {
  auto found = survey.signals.find(row.signal);
  if (found == survey.signals.end()) {
    if (survey.signals.size() == kMaxSignals)
      return fail("more than the limit of {} signals", kMaxSignals);
    found = survey.signals.emplace(row.signal, CsvSignal{}).first;
  }
  CsvSignal& signal = found->second;
  if (signal.unit.empty()) signal.unit = row.unit;
  if (!row.unit.empty() && row.unit != signal.unit)
    return fail("the unit changes from {} to {}", excerpt(signal.unit), excerpt(row.unit));
  if (signal.words.size() < kMaxSurveyedWords && !is_short_decimal(row.value) &&
      !parse_reading(row.value) && !means_no_data(row.value))
    signal.words.emplace(row.value, line);
  return {};
}

}  // namespace

Result<CsvSurvey> survey_csv(Lines lines) {
  CsvRows rows(std::move(lines));
  CsvSurvey survey;
  bool in_order = true;
  for (Duration latest = Duration::min();;) {
    SL_TRY_ASSIGN(const std::optional<CsvRow> row, rows.next());
    if (!row) break;
    in_order = in_order && row->time >= latest;
    latest = row->time;
    if (const Result<> surveyed = survey_row(*row, rows.lines().number(), survey); !surveyed)
      return rows.lines().fault(surveyed.error().message);
  }
  if (in_order) return survey;
  SL_TRY(rows.rewind());
  SL_TRY_ASSIGN(survey.sorted, sort_rows(std::move(rows)));
  return survey;
}

}  // namespace steadylight::signals
