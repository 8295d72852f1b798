#include "steadylight/present/frame_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <iterator>

#include "base/check.h"
#include "base/log.h"
#include "present/log/columns.h"
#include "steadylight/base/owned_fd.h"

namespace steadylight::present {
namespace {

constexpr std::chrono::milliseconds kFlushEvery(500);
/// A display that shows nothing must not make the rows pile up.
constexpr std::size_t kMaxWaitingRows = 256;

// The values of Direct3D 9Ex's D3DPRESENT flags.
constexpr int kDoNotWaitFlag = 0x1;
constexpr int kDoNotFlipFlag = 0x4;
constexpr int kForceImmediateFlag = 0x100;

/// One cell that neither ends the row nor is run by a spreadsheet.
std::string text_cell(std::string_view text) {
  std::string cell = printable(text);
  std::replace_if(cell.begin(), cell.end(), [](char c) { return c == ',' || c == '"'; }, '_');
  return cell.find_first_of("=+-@") == 0 ? "'" + cell : cell;
}

struct LogRow {
  PresentCall call;
  FrameWork work;
  int interval = 1;
  int flags = 0;
  std::optional<PresentReport> report;

  std::optional<Instant> shown() const {
    return report && !report->dropped ? std::optional(report->time) : std::nullopt;
  }
};

struct ChainRows {
  std::vector<LogRow> waiting;
  std::optional<Instant> last_call;
  std::optional<LogRow> last_shown;
};

std::optional<Duration> between(std::optional<Instant> from, std::optional<Instant> to) {
  return from && to ? std::optional(*to - *from) : std::nullopt;
}

}  // namespace

class FrameLog::Writer {
 public:
  Writer(FrameLogSettings settings, OwnedFd file)
      : settings_(std::move(settings)),
        application_(text_cell(settings_.application)),
        file_(std::move(file)),
        text_(kFrameLogColumns) {
    for (const std::string& stage : settings_.stages) text_ += "," + text_cell("Ms" + stage);
    text_ += '\n';
  }

  ChainRows& chain(std::size_t display) {
    if (chains_.size() <= display) chains_.resize(display + 1);
    return chains_[display];
  }

  Result<> complete(std::size_t display, const PresentReport& report) {
    ChainRows& rows = chain(display);
    for (LogRow& row : rows.waiting) {
      if (row.call.id == report.id) row.report = report;
    }
    write_rows(display, false);
    if (report.time - flushed_ < kFlushEvery) return {};
    flushed_ = report.time;
    return flush();
  }

  Result<> finish() {
    for (std::size_t display = 0; display < chains_.size(); ++display) write_rows(display, true);
    return flush();
  }

  Result<> flush() {
    while (!text_.empty()) {
      const ssize_t written = write(file_.get(), text_.data(), text_.size());
      if (written < 0 && errno != EINTR) {
        text_.clear();
        return fail_errno(fmt::format("cannot write {}", settings_.path));
      }
      text_.erase(0, std::max<ssize_t>(written, 0));
    }
    return {};
  }

 private:
  /// A row is whole once a later frame is shown.
  void write_rows(std::size_t display, bool all) {
    std::vector<LogRow>& waiting = chains_[display].waiting;
    while (!waiting.empty()) {
      const auto next_shown = std::find_if(waiting.begin() + 1, waiting.end(),
                                           [](const LogRow& row) { return row.shown(); });
      const bool whole = waiting[0].report && next_shown != waiting.end();
      if (!whole && !all && waiting.size() < kMaxWaitingRows) return;
      write_row(display, next_shown != waiting.end() ? next_shown->shown() : std::nullopt);
      waiting.erase(waiting.begin());
    }
  }

  void write_row(std::size_t display, std::optional<Instant> replaced) {
    ChainRows& rows = chains_[display];
    const LogRow& row = rows.waiting[0];
    text_ += application_;
    number(row.work.process_id);
    text_ += ",0x";
    text_ += static_cast<char>('1' + display);
    text(name_of(settings_.output));
    number(row.interval);
    number(row.flags);
    number(0);
    text(settings_.output == OutputKind::Window ? "Composed: Flip" : "Hardware: Legacy Flip");
    write_times(rows, replaced);
    number(row.call.id);
    number(row.work.target);
    number(row.shown() ? std::optional(row.report->refresh) : std::nullopt);
    number(row.report && row.report->estimated ? 1 : 0);
    text(kActionNames[static_cast<std::size_t>(row.work.action)]);
    milliseconds(between(row.work.mean_input, row.shown()));
    number(row.work.damaged_pixels);
    for (std::size_t i = 0; i < settings_.stages.size(); ++i) milliseconds(row.work.stages[i]);
    text_ += '\n';
    rows.last_call = row.call.entered;
    if (row.shown()) rows.last_shown = row;
  }

  void write_times(const ChainRows& rows, std::optional<Instant> replaced) {
    const LogRow& row = rows.waiting[0];
    const FrameWork& work = row.work;
    const std::optional<Duration> display_step =
        rows.last_shown ? between(rows.last_shown->shown(), row.shown()) : std::nullopt;
    milliseconds(work.started - settings_.origin);
    milliseconds(row.call.entered - work.started);
    milliseconds(rows.waiting.size() > 1 ? between(row.call.entered, rows.waiting[1].work.started)
                                         : std::nullopt);
    milliseconds(between(rows.last_call, row.call.entered));
    milliseconds(row.call.returned - row.call.entered);
    milliseconds(std::max(work.drawn - row.call.entered, Duration::zero()));
    milliseconds(between(row.call.entered, row.shown()));
    milliseconds(display_step);
    milliseconds(between(row.shown(), replaced));
    milliseconds(between(work.started, row.shown()));
    milliseconds(between(work.earliest_input, row.shown()));
    milliseconds(work.animation_time);
    milliseconds(display_step ? std::optional(work.animation_time -
                                              rows.last_shown->work.animation_time - *display_step)
                              : std::nullopt);
  }

  void text(std::string_view cell) {
    text_ += ',';
    text_ += cell;
  }

  void number(std::optional<std::int64_t> value) {
    std::array<char, 24> digits;
    text(value ? std::string_view(digits.data(),
                                  std::to_chars(digits.begin(), digits.end(), *value).ptr)
               : "NA");
  }

  void milliseconds(std::optional<Duration> span) {
    if (!span) return text("NA");
    const std::int64_t steps = std::llround(static_cast<double>(span->count()) / 100);
    fmt::format_to(std::back_inserter(text_), ",{}{}.{:04}", steps < 0 ? "-" : "",
                   std::abs(steps) / 10000, std::abs(steps) % 10000);
  }

  FrameLogSettings settings_;
  std::string application_;
  OwnedFd file_;
  std::string text_;
  Instant flushed_;
  std::vector<ChainRows> chains_;
};

FrameLog::FrameLog(std::unique_ptr<Writer> writer) : writer_(std::move(writer)) {}
FrameLog::FrameLog(FrameLog&& other) noexcept = default;
FrameLog& FrameLog::operator=(FrameLog&& other) noexcept = default;
FrameLog::~FrameLog() = default;

Result<FrameLog> FrameLog::create(const FrameLogSettings& settings) {
  SL_CHECK(settings.stages.size() <= kMaxStages);
  OwnedFd file(open(settings.path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file) return fail_errno(fmt::format("cannot write {}", settings.path));
  auto writer = std::make_unique<Writer>(settings, std::move(file));
  SL_TRY(writer->flush());
  return FrameLog(std::move(writer));
}

void FrameLog::add(const PresentCall& call, const Present& request, const FrameWork& work) {
  const int flags = (request.do_not_wait ? kDoNotWaitFlag : 0) |
                    (request.buffer ? 0 : kDoNotFlipFlag) |
                    (request.force_immediate ? kForceImmediateFlag : 0);
  writer_->chain(call.display).waiting.push_back({call, work, request.interval, flags});
}

Result<> FrameLog::complete(std::size_t display, const PresentReport& report) {
  return writer_->complete(display, report);
}

Result<> FrameLog::finish() {
  return writer_->finish();
}

}  // namespace steadylight::present
