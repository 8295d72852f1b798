#include "present/log/frame_table.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "present/log/columns.h"

namespace steadylight::present {
namespace {

constexpr std::size_t kMaxLogColumns = 256;
constexpr std::size_t kMaxLogChains = 64;
constexpr double kMaxLogValue = 1e15;
constexpr std::array<std::string_view, 14> kUsedColumns = {"CPUStartTime",
                                                           "MsCPUBusy",
                                                           "MsUntilDisplayed",
                                                           "MsBetweenDisplayChange",
                                                           "DisplayLatency",
                                                           "MsAnimationError",
                                                           "MsAllInputToPhotonLatency",
                                                           "TargetRefresh",
                                                           "PresentRefresh",
                                                           "Estimated",
                                                           "MsSignalToFlip",
                                                           "DamagedPixels",
                                                           "Action",
                                                           "PresentId"};

bool same_word(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  });
}

std::string_view without_padding(std::string_view cell) {
  constexpr std::string_view kPadding = " \t\r\"";
  cell.remove_prefix(std::min(cell.find_first_not_of(kPadding), cell.size()));
  return cell.substr(0, cell.find_last_not_of(kPadding) + 1);
}

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size() && cells.size() <= kMaxLogColumns; ++at) {
    if (at == line.size() || (line[at] == separator && !quoted)) {
      cells.push_back(without_padding(line.substr(start, at - start)));
      start = at + 1;
    } else if (line[at] == '"') {
      quoted = !quoted;
    }
  }
}

std::optional<double> value_of_cell(std::string_view cell, bool is_action) {
  if (cell.empty() || same_word(cell, "NA")) return NAN;
  if (is_action) {
    for (std::size_t action = 0; action < kActionNames.size(); ++action) {
      if (same_word(cell, kActionNames[action])) return action;
    }
    return {};
  }
  double value = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  if (error != std::errc() || end != cell.end() || !(std::abs(value) < kMaxLogValue)) return {};
  return value;
}

class TableReader {
 public:
  Result<> read_header(const std::vector<std::string_view>& cells) {
    header_ = cells;
    for (const std::string_view name : kUsedColumns) {
      if (const auto place = find(name)) used_.emplace_back(name, *place);
    }
    if (!find("CPUStartTime") || !find("MsUntilDisplayed")) {
      return fail(
          "this is not the header of a frame log, which is UTF-8 text that starts with the names "
          "of its columns, among them CPUStartTime and MsUntilDisplayed");
    }
    if (cells.size() > kMaxLogColumns) return fail("there are over {} columns", kMaxLogColumns);
    const bool is_ours = find("DamagedPixels").has_value();
    std::vector<std::string_view> known;
    split_cells(kFrameLogColumns, ',', known);
    for (std::size_t i = 0; i < cells.size() && is_ours; ++i) {
      const auto same = [&](std::string_view name) { return same_word(name, cells[i]); };
      if (!same_word(cells[i].substr(0, 2), "Ms") || std::any_of(known.begin(), known.end(), same))
        continue;
      known.push_back(cells[i]);
      used_.emplace_back(cells[i], i);
      stages_.emplace_back(cells[i]);
    }
    naming_ = {find("Application"), find("PresentRuntime"), find("SwapChainAddress")};
    return {};
  }

  Result<> read_row(const std::vector<std::string_view>& cells) {
    if (cells.size() != header_.size()) {
      return fail("the row has {} cells, but the header has {}", cells.size(), header_.size());
    }
    SL_TRY_ASSIGN(FrameTable* const table, table_for(cells));
    for (const auto& [name, place] : used_) {
      const bool is_action = name == "Action";
      const std::optional<double> value = value_of_cell(cells[place], is_action);
      if (!value) {
        return fail("{} is '{}', which is no {}", name, cells[place].substr(0, 40),
                    is_action ? "action" : "number");
      }
      table->columns.find(name)->second.push_back(*value);
    }
    ++table->rows;
    return {};
  }

  bool has_header() const { return !header_.empty(); }
  std::vector<FrameTable> take_tables() { return std::move(tables_); }

 private:
  std::optional<std::size_t> find(std::string_view name) const {
    for (std::size_t place = 0; place < header_.size(); ++place) {
      if (same_word(header_[place], name)) return place;
    }
    return {};
  }

  Result<FrameTable*> table_for(const std::vector<std::string_view>& cells) {
    const auto part = [&](std::size_t i) { return naming_[i] ? cells[*naming_[i]] : "?"; };
    std::string title = fmt::format("{} on {}, display {}", part(0), part(1), part(2));
    for (FrameTable& table : tables_) {
      if (table.title == title) return &table;
    }
    if (tables_.size() == kMaxLogChains)
      return fail("there are over {} swap chains", kMaxLogChains);
    FrameTable& table =
        tables_.emplace_back(FrameTable{.title = std::move(title), .stages = stages_});
    for (const auto& [name, place] : used_) table.columns.try_emplace(std::string(name));
    return &table;
  }

  std::vector<std::string_view> header_;
  std::vector<std::pair<std::string_view, std::size_t>> used_;
  std::array<std::optional<std::size_t>, 3> naming_;
  std::vector<std::string> stages_;
  std::vector<FrameTable> tables_;
};

}  // namespace

std::span<const double> FrameTable::column(std::string_view name) const {
  const auto found = columns.find(name);
  return found != columns.end() ? found->second : std::span<const double>();
}

double FrameTable::at(std::string_view name, std::size_t row) const {
  const std::span<const double> values = column(name);
  return values.empty() ? NAN : values[row];
}

Result<std::vector<FrameTable>> read_frame_tables(std::string_view text, std::string_view path) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  const std::size_t first_separator = text.find_first_of(",;\t");
  const char separator = first_separator == std::string_view::npos ? ',' : text[first_separator];
  TableReader reader;
  std::vector<std::string_view> cells;
  std::size_t header_cells = 0;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = text.find(line_end);
    split_cells(text.substr(0, end), separator, cells);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
    if (std::all_of(cells.begin(), cells.end(), [](auto cell) { return cell.empty(); })) continue;
    if (end == std::string_view::npos && cells.size() < header_cells) break;
    const Result<> read = reader.has_header() ? reader.read_row(cells) : reader.read_header(cells);
    if (!read) return fail("{}:{}: {}", path, number, read.error().message);
    header_cells = cells.size();
  }
  std::vector<FrameTable> tables = reader.take_tables();
  if (tables.empty()) return fail("{}: there are no frames in it", path);
  return tables;
}

}  // namespace steadylight::present
