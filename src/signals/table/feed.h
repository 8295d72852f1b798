#pragma once

#include <optional>
#include <string>
#include <vector>

#include "signals/table/cadence.h"
#include "signals/table/shared_table.h"

namespace steadylight::signals {

/// `value` as a signal of this type holds it: a finite number, a short text, or no data.
Value storable(const Value& value, ValueType type);

/// The reader's end of a table. It gives each value its deadline, and keeps only the newest of a
/// signal until the next flush.
class Feed {
 public:
  explicit Feed(SignalTable table);

  /// `period` is the one that the sender declares, if any.
  void put(SignalId id, const Value& value, Instant arrival,
           std::optional<Duration> period = std::nullopt);

  /// Shows what was put, wakes the viewers for whom something changed, and moves their timers on.
  void flush(Instant now);
  /// When flush() should run again, lest a timer fire for values that have since been renewed.
  std::optional<Instant> next_flush(Instant now) const;

  const SignalTable& table() const { return table_; }

 private:
  struct Entry {
    Sample sample;
    std::string text;
    Cadence cadence;
    std::optional<Duration> timeout;
    ValueType type = ValueType::Number;
    bool pending = false;
    ViewerSet audience = 0;
  };

  void reset_timer(Viewer viewer, Instant now);

  SignalTable table_;
  std::vector<Entry> entries_;
  std::vector<SignalId> pending_;
};

}  // namespace steadylight::signals
