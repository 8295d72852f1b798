#pragma once

#include <memory>
#include <optional>

#include "signals/table/feed.h"
#include "signals/wiring.h"

namespace steadylight::signals {

/// A recording, read one line ahead.
class Recording {
 public:
  virtual ~Recording() = default;

  /// Reads the next line, and returns its time. Empty at the end. It can go on after a failure.
  virtual Result<std::optional<Duration>> advance() = 0;
  /// Puts what that line holds into the table.
  virtual void play(Instant arrival) = 0;
  virtual Result<> rewind() = 0;
};

/// Plays a candump log or a CSV against a clock.
class Replay {
 public:
  /// Plays source number `source` of the feed's plan. Borrows the feed.
  static Result<Replay> open(std::size_t source, Feed& feed, Instant start);

  void play_until(Instant now);
  std::optional<Instant> next_due() const { return due_; }

 private:
  Replay(std::unique_ptr<Recording> recording, const SourceConfig& config, Instant start);

  std::optional<Duration> next_time();
  void schedule(Instant now);
  bool start_next_lap(Instant now);
  Duration scaled(Duration recorded) const;

  std::unique_ptr<Recording> recording_;
  const SourceConfig* config_;
  Instant lap_start_;
  std::optional<Instant> due_;
  /// The latest time read in this lap, how far into the lap that is, and in how many steps.
  std::optional<Duration> latest_;
  Duration position_{};
  std::int64_t steps_ = 0;
  int warnings_ = 0;
};

/// Fails at the first bad line among the first `line_count` of a candump log.
Result<> check_log(const SourceConfig& config, std::size_t line_count);

}  // namespace steadylight::signals
