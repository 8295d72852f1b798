#include <algorithm>

#include "signals/replay/csv.h"
#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

/// How many lines of title may come before the header.
constexpr int kMaxTitleLines = 20;

std::optional<Duration> parse_time(std::string_view text, bool in_milliseconds) {
  if (!in_milliseconds) return parse_seconds(text);
  const std::optional<double> count = parse_number(text);
  return count ? parse_seconds(fmt::format("{:.6f}", *count / 1000)) : std::nullopt;
}

/// Its letters and digits, cut past the longest name that we know, which spares an allocation.
std::string column_name(std::string_view cell) {
  constexpr std::size_t kMostLetters = 15;
  std::string name;
  for (const char letter : cell) {
    if (letter != '_' && is_word_letter(letter) && name.size() < kMostLetters) name += letter;
  }
  return name;
}

}  // namespace

Result<> CsvRows::split(std::string_view line) {
  line_ = line;
  std::string_view rest = line_;
  const auto is_padding = [&](char letter) { return is_space(letter) && letter != separator_; };
  const auto in_cell = [&](char letter) { return letter != separator_; };
  cell_count_ = separator_count_ = 0;
  for (std::size_t index = 0; !rest.empty(); ++index) {
    take_while(rest, is_padding);
    std::string_view text;
    if (take_prefix(rest, "\"")) {
      char* const start = &line_[rest.data() - line_.data()];
      char* end = start;
      for (; !take_prefix(rest, "\"") || rest.starts_with('"'); rest.remove_prefix(1)) {
        if (rest.empty()) return fail("a quote is never closed");
        *end++ = rest.front();
      }
      text = {start, end};
      if (!trimmed(take_while(rest, in_cell)).empty()) return fail("text follows a closing quote");
    } else {
      text = take_while(rest, in_cell);
    }
    if (take_prefix(rest, {&separator_, 1})) ++separator_count_;
    text = trimmed(text);
    if (text.empty()) continue;
    if (index >= kMaxColumns) return fail("more than the limit of {} columns", kMaxColumns);
    while (cell_count_ < index) cells_[cell_count_++] = {};
    cells_[cell_count_++] = text;
  }
  return {};
}

bool CsvRows::read_header() {
  std::array<std::size_t, 4> places{kMaxColumns, kMaxColumns, kMaxColumns, kMaxColumns};
  bool in_milliseconds = false;
  for (std::size_t i = cell_count_; i-- > 0;) {
    const std::string name = column_name(cells_[i]);
    const bool in_ms = is_one_of(name, "timems|timestampms|tms|ms|milliseconds");
    if (in_ms || is_one_of(name, "time|t|timestamp|times|timestamps|ts|timesec|seconds")) {
      places[Time] = i;
      in_milliseconds = in_ms;
    }
    if (is_one_of(name, "signal|name|signalname|path")) places[Signal] = i;
    if (is_one_of(name, "value|val")) places[Reading] = i;
    if (is_one_of(name, "unit|units")) places[Unit] = i;
  }
  if (std::max({places[Time], places[Signal], places[Reading]}) == kMaxColumns) return false;
  places_ = places;
  in_milliseconds_ = in_milliseconds;
  column_count_ = cell_count_;
  return true;
}

bool CsvRows::find_layout(std::string_view line) {
  for (const char separator : {'\t', ';', '|', ','}) {
    separator_ = separator;
    if (!split(line)) continue;
    has_header_ = read_header();
    if (has_header_) return true;
    if (cell_count_ >= 2 && !parse_number(cell(Signal)) && parse_seconds(number_cell(Time)))
      return true;
  }
  separator_ = 0;
  return false;
}

std::string_view CsvRows::cell(Column column) {
  return places_[column] < cell_count_ ? cells_[places_[column]] : "";
}

std::string_view CsvRows::number_cell(Column column) {
  const std::string_view text = cell(column);
  if (separator_ == ',') return text;
  const std::size_t at = text.find_first_of(".,");
  if (at == std::string_view::npos) return text;
  char& letter = line_[text.data() - line_.data() + at];
  const char written = std::exchange(letter, '.');
  if (!parse_number(text)) {
    letter = written;
    return text;
  }
  Mark& mark = written == '.' ? point_ : comma_;
  mark.seen = true;
  mark.may_group |= column == Reading && at > 0 && at + 4 == text.size() && text[0] != '0';
  return text;
}

Result<> CsvRows::rewind() {
  CsvRows fresh(std::move(lines_));
  fresh.line_ = std::move(line_);  // For its memory.
  *this = std::move(fresh);
  return lines_.rewind();
}

Result<std::optional<CsvRow>> CsvRows::next() {
  for (int titles = 0;;) {
    SL_TRY_ASSIGN(std::string_view line, lines_.next());
    if (separator_ == 0 && (line.empty() ? titles > 0 : titles == kMaxTitleLines))
      return lines_.fault(
          "up to here, nothing is a candump line, a header 'time,signal,value' or "
          "a row such as '0.5,Vehicle.Speed,80'");
    if (line.empty()) return std::nullopt;
    if (std::any_of(line.begin(), line.end(), [](char letter) { return (letter & 0x80) != 0; }))
      line = recoded_ = to_utf8(line);
    if (separator_ == 0 && (!find_layout(line) || has_header_)) {
      ++titles;
      continue;
    }
    if (const Result<> cut = split(line); !cut) return lines_.fault(cut.error().message);
    if (cell_count_ == 0) continue;
    if (cell_count_ > column_count_)
      return lines_.fault(fmt::format("{} columns where {} are expected; is there a decimal comma?",
                                      cell_count_, column_count_));
    const std::optional<Duration> time = parse_time(number_cell(Time), in_milliseconds_);
    if (!time && read_header()) continue;
    if (!time) return lines_.fault(excerpt(cell(Time)) + " is not a time in seconds, such as 1.25");
    if (cell(Signal).empty()) return lines_.fault("the row names no signal");
    if (separator_count_ < places_[Reading])
      return lines_.fault("the row ends before its value; is the file cut short?");
    const std::string_view value = number_cell(Reading);
    if ((comma_.seen && point_.may_group) || (point_.seen && comma_.may_group))
      return lines_.fault(
          "the file has both points and commas in numbers, so 1.200 or 1,200 is unclear; write no "
          "thousands separators");
    return CsvRow{*time, cell(Signal), value, cell(Unit)};
  }
}

}  // namespace steadylight::signals
