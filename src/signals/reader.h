#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "signals/socket/listener.h"
#include "signals/table/table.h"

namespace steadylight::signals {

struct ReaderOptions {
  /// When replays play their first line. Give a restarted reader the same.
  Instant start;
  /// Served if given. It must outlive the reader.
  const Listener* listener = nullptr;
  /// Answers the request `status` with one line of JSON. It runs in the reader's process.
  std::function<std::string()> status;
  /// In run(), told on each waking and before each sleep when the reader next has work: `now`, a
  /// later time, or Instant::max().
  std::function<void(Instant now, Instant next)> on_progress;
};

/// Feeds a table from its plan's sources and the socket. One reader at a time, on one thread.
class SignalReader {
 public:
  /// A bus that is missing or down is no failure: it is waited for.
  static Result<SignalReader> open(const SignalTable& table, ReaderOptions options);

  SignalReader(SignalReader&&) noexcept;
  ~SignalReader();

  /// The body of the reader's process. Sleeps between inputs. Returns once `stop_fd` is readable;
  /// with -1, only on a failure.
  Result<> run(int stop_fd = -1);

  /// Takes in every replayed line that is due by `now`, stamped with its own time, and what waits
  /// on buses and the socket, stamped `now`. Never blocks. Time must not go back.
  void step(Instant now);

  /// When the next replayed line is due. Empty once every replay has ended.
  std::optional<Instant> next_due() const;

 private:
  class Loop;
  explicit SignalReader(std::unique_ptr<Loop> loop);

  std::unique_ptr<Loop> loop_;
};

}  // namespace steadylight::signals
