#include "signals/replay/replay.h"

#include <algorithm>

#include "base/log.h"
#include "signals/can/decoder.h"
#include "signals/replay/candump.h"
#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

using namespace std::chrono_literals;

constexpr int kMaxReplayWarnings = 10;
/// Logs round times to microseconds: 0.016667 is meant for the refresh at 1/60 s.
constexpr Duration kRounding = 500ns;
/// The buses of one log are a little out of order. A longer way back is a step of the wall clock.
constexpr Duration kMaxDisorder = 100ms;
/// A longer way on is a step too, as when a logger that started in 1970 learns the date.
constexpr Duration kLongestPause = 24h;
/// For a loop whose lines all have one time.
constexpr Duration kInstantLap = 100ms;
constexpr double kFarthestSeconds = 1e9;

Result<std::optional<LogLine>> next_log_line(Lines& lines) {
  SL_TRY_ASSIGN(const std::string_view text, lines.next());
  if (text.empty()) return std::nullopt;
  const Result<LogLine> line = parse_log_line(text);
  if (!line) return lines.fault(line.error().message);
  if (!line->time) return lines.fault("the line has no time; record with `candump -l`");
  return *line;
}

class LogRecording : public Recording {
 public:
  LogRecording(const SourceWiring& source, Feed& feed, Lines lines)
      : config_(source.config), decoder_(source.routes, feed), lines_(std::move(lines)) {}

  Result<std::optional<Duration>> advance() override {
    SL_TRY_ASSIGN(line_, next_log_line(lines_));
    return line_ ? line_->time : std::nullopt;
  }

  void play(Instant arrival) override {
    if (line_->has_data && (config_.interface.empty() || line_->interface == config_.interface))
      decoder_.decode(line_->frame, arrival);
  }

  Result<> rewind() override { return lines_.rewind(); }

 private:
  const SourceConfig& config_;
  FrameDecoder decoder_;
  Lines lines_;
  std::optional<LogLine> line_;
};

class CsvRecording : public Recording {
 public:
  CsvRecording(std::size_t source, Feed& feed, Lines lines)
      : wiring_(feed.table().plan().wiring()),
        source_(source),
        feed_(feed),
        rows_(std::move(lines)) {}

  Result<std::optional<Duration>> advance() override {
    SL_TRY_ASSIGN(const std::optional<CsvRow> row, rows_.next());
    if (!row) return std::nullopt;
    target_ = wiring_.catalogue.find(row->signal);
    if (!target_) return rows_.lines().fault(excerpt(row->signal) + " was not there at the start");
    const Intake& intake = wiring_.intake(*target_);
    if (intake.set_by_app || intake.source.value_or(source_) != source_) target_.reset();
    // The plan has checked the words, unless there were very many. No data is the safe reading.
    if (target_)
      value_ = wiring_.read_value(*target_, row->value, intake.scaling).value_or(Value{});
    return row->time;
  }

  void play(Instant arrival) override {
    if (target_) feed_.put(*target_, value_, arrival);
  }

  Result<> rewind() override { return rows_.rewind(); }

 private:
  const Wiring& wiring_;
  std::size_t source_;
  Feed& feed_;
  CsvRows rows_;
  std::optional<SignalId> target_;
  Value value_;
};

}  // namespace

Replay::Replay(std::unique_ptr<Recording> recording, const SourceConfig& config, Instant start)
    : recording_(std::move(recording)), config_(&config), lap_start_(start) {}

Result<Replay> Replay::open(std::size_t source, Feed& feed, Instant start) {
  const SourceWiring& wiring = feed.table().plan().wiring().sources[source];
  const std::string& path = wiring.config.replay;
  SL_TRY_ASSIGN(Lines lines, wiring.csv && wiring.csv->sorted ? Lines(path, *wiring.csv->sorted)
                                                              : Lines::open(path));
  std::unique_ptr<Recording> recording;
  if (wiring.csv) {
    recording = std::make_unique<CsvRecording>(source, feed, std::move(lines));
  } else {
    recording = std::make_unique<LogRecording>(wiring, feed, std::move(lines));
  }
  Replay replay(std::move(recording), wiring.config, start);
  replay.schedule(start);
  return replay;
}

void Replay::play_until(Instant now) {
  while (due_ && *due_ <= now + kRounding) {
    recording_->play(std::min(*due_, now));
    schedule(now);
  }
}

std::optional<Duration> Replay::next_time() {
  while (true) {
    const Result<std::optional<Duration>> time = recording_->advance();
    if (time) return *time;
    if (warnings_ < kMaxReplayWarnings)
      log_warning("{}; the line is skipped{}", time.error().message,
                  ++warnings_ == kMaxReplayWarnings ? ", as are later ones without a word" : "");
  }
}

Duration Replay::scaled(Duration recorded) const {
  return from_seconds(std::min(to_seconds(recorded) / config_->speed, kFarthestSeconds));
}

void Replay::schedule(Instant now) {
  std::optional<Duration> time = next_time();
  if (!time && config_->loop && latest_ && start_next_lap(now)) time = next_time();
  due_.reset();
  if (!time) return;
  if (!latest_ || *time < *latest_ - kMaxDisorder || *time > *latest_ + kLongestPause)
    latest_ = time;
  if (*time > *latest_) {
    const Duration room = from_seconds(kFarthestSeconds) - position_;
    position_ += std::min(*time - *latest_, room);
    latest_ = time;
    ++steps_;
  }
  due_ = lap_start_ + scaled(position_);
}

bool Replay::start_next_lap(Instant now) {
  const Duration lap =
      std::max<Duration>(1ms, steps_ == 0 ? kInstantLap : scaled(position_ + position_ / steps_));
  // A reader that is far behind, as after a restart, skips the laps that nobody would see.
  lap_start_ += lap * std::max<std::int64_t>(1, (now - lap_start_) / lap - 1);
  latest_.reset();
  position_ = {};
  steps_ = 0;
  const Result<> rewound = recording_->rewind();
  if (!rewound) log_warning("{}; the replay ends", rewound.error().message);
  return rewound.has_value();
}

Result<> check_log(const SourceConfig& config, std::size_t line_count) {
  SL_TRY_ASSIGN(Lines lines, Lines::open(config.replay));
  bool has_interface = config.interface.empty();
  for (std::size_t count = 0; count < line_count; ++count) {
    SL_TRY_ASSIGN(const std::optional<LogLine> line, next_log_line(lines));
    if (!line && has_interface) break;
    if (!line)
      return fail("{}: no line is from the interface '{}'", config.replay, config.interface);
    has_interface = has_interface || line->interface == config.interface;
  }
  return {};
}

}  // namespace steadylight::signals
