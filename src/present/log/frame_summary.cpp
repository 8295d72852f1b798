#include "present/log/frame_summary.h"

#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "steadylight/present/pacer.h"

namespace steadylight::present {
namespace {

struct RefreshCounts {
  double refreshes = 0;
  double late_frames = 0;
  double missed = 0;
  double period = NAN;
};

RefreshCounts count_refreshes(const FrameTable& table) {
  RefreshCounts counts;
  double previous = NAN;
  double timed_refreshes = 0;
  double milliseconds = 0;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const double refresh = table.at("PresentRefresh", row);
    const double target = table.at("TargetRefresh", row);
    if (std::isnan(refresh)) continue;
    const double step = refresh > previous ? refresh - previous : 1;
    counts.refreshes += step;
    if (refresh > target) {
      ++counts.late_frames;
      // A frame that only queued behind a late one costs no refresh of its own.
      counts.missed += refresh - std::fmax(target, refresh > previous ? previous + 1 : target);
    }
    if (const double between = table.at("MsBetweenDisplayChange", row); between > 0) {
      timed_refreshes += step;
      milliseconds += between;
    }
    previous = refresh;
  }
  if (timed_refreshes > 0) counts.period = milliseconds / timed_refreshes;
  return counts;
}

std::size_t count_equal(std::span<const double> values, double wanted) {
  return std::count(values.begin(), values.end(), wanted);
}

std::string percentile_line(std::string_view label, std::span<const double> column, int decimals) {
  std::vector<double> values;
  std::copy_if(column.begin(), column.end(), std::back_inserter(values),
               [](double value) { return !std::isnan(value); });
  if (values.empty()) return "";
  std::sort(values.begin(), values.end());
  std::string line = fmt::format("  {:<36}", printable(label));
  for (const std::size_t percent : {50, 99, 100}) {
    line += fmt::format(" {:>9.{}f}", values[(values.size() * percent + 99) / 100 - 1], decimals);
  }
  return line + "\n";
}

std::string count_lines(const FrameTable& table) {
  const std::span<const double> until_shown = table.column("MsUntilDisplayed");
  const std::size_t dropped = std::count_if(until_shown.begin(), until_shown.end(),
                                            [](double value) { return std::isnan(value); });
  std::string text = fmt::format("  {} presents: {} shown, {} dropped\n", table.rows,
                                 table.rows - dropped, dropped);
  const RefreshCounts counts = count_refreshes(table);
  if (counts.refreshes == 0) return text;
  text += fmt::format("  {:.0f} refreshes{}, {:.0f} of them with no new frame\n", counts.refreshes,
                      std::isnan(counts.period) ? "" : fmt::format(" of {:.3f} ms", counts.period),
                      counts.refreshes - static_cast<double>(table.rows - dropped));
  text += fmt::format("  {:.0f} late frames, {:.0f} missed refreshes ({:.3f}%)\n",
                      counts.late_frames, counts.missed, 100 * counts.missed / counts.refreshes);
  const auto actions = [&](PacingAction action) {
    return count_equal(table.column("Action"), static_cast<int>(action));
  };
  text += fmt::format("  the pacer skipped {}, lowered {} and restarted {} times\n",
                      actions(PacingAction::Skip), actions(PacingAction::Lower),
                      actions(PacingAction::Restart));
  if (const std::size_t estimated = count_equal(table.column("Estimated"), 1); estimated > 0) {
    text += fmt::format("  the display times of {} presents are estimates\n", estimated);
  }
  return text;
}

}  // namespace

std::string summarize_frames(const FrameTable& table) {
  std::string text = printable(table.title) + "\n" + count_lines(table);
  text += fmt::format("\n  {:<36} {:>9} {:>9} {:>9}\n", "", "median", "99%", "worst");
  const auto add = [&](std::string_view label, std::string_view column) {
    text += percentile_line(label, table.column(column), 3);
  };
  add("Work for a frame (ms)", "MsCPUBusy");
  for (const std::string& stage : table.stages) add("  " + stage.substr(2), stage);
  add("Between shown frames (ms)", "MsBetweenDisplayChange");
  add("Frame start to flip (ms)", "DisplayLatency");
  add("Signal to flip, mean of a frame (ms)", "MsSignalToFlip");
  add("Signal to flip, its earliest (ms)", "MsAllInputToPhotonLatency");
  std::vector<double> errors;
  for (const double error : table.column("MsAnimationError")) errors.push_back(std::abs(error));
  text += percentile_line("Animation error (ms)", errors, 3);
  return text + percentile_line("Damaged pixels", table.column("DamagedPixels"), 0);
}

}  // namespace steadylight::present
