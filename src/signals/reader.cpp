#include "signals/reader.h"

#include <poll.h>

#include <algorithm>
#include <cerrno>

#include "base/timespec.h"
#include "signals/can/bus.h"
#include "signals/replay/replay.h"
#include "signals/socket/server.h"

namespace steadylight::signals {
namespace {

/// A dense replay is played in batches.
constexpr Duration kShortestReplayWait = std::chrono::milliseconds(1);

void keep_earlier(std::optional<Instant>& earliest, std::optional<Instant> other) {
  if (other && (!earliest || *other < *earliest)) earliest = other;
}

}  // namespace

class SignalReader::Loop {
 public:
  Loop(const SignalTable& table, ReaderOptions options)
      : options_(std::move(options)), feed_(table) {}

  Result<> open_sources() {
    const std::vector<SourceWiring>& sources = feed_.table().plan().wiring().sources;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (!sources[i].config.can.empty()) {
        buses_.emplace_back(sources[i], feed_);
        continue;
      }
      SL_TRY_ASSIGN(Replay replay, Replay::open(i, feed_, options_.start));
      replays_.push_back(std::move(replay));
    }
    if (options_.listener != nullptr) server_.emplace(*options_.listener, feed_, options_.status);
    return {};
  }

  Result<> run(int stop_fd) {
    fds_.clear();
    while (true) {
      const Instant now = monotonic_now();
      if (options_.on_progress) options_.on_progress(now, now);
      take_input(now);
      list_fds();
      fds_.push_back({stop_fd, POLLIN, 0});
      const std::optional<Instant> wake = next_wake(now);
      const Instant later = monotonic_now();
      if (options_.on_progress) options_.on_progress(later, wake.value_or(Instant::max()));
      const timespec timeout = to_timespec(std::max(wake.value_or(later), later) - later);
      if (ppoll(fds_.data(), fds_.size(), wake ? &timeout : nullptr, nullptr) < 0 && errno != EINTR)
        return fail_errno("the signal reader cannot wait");
      if (fds_.back().revents != 0) return {};
      fds_.pop_back();
    }
  }

  void step(Instant now) {
    list_fds();
    if (!fds_.empty()) poll(fds_.data(), fds_.size(), 0);
    take_input(now);
  }

  std::optional<Instant> next_due() const {
    std::optional<Instant> due;
    for (const Replay& replay : replays_) keep_earlier(due, replay.next_due());
    return due;
  }

 private:
  void list_fds() {
    fds_.clear();
    for (const Bus& bus : buses_) fds_.push_back({bus.fd(), POLLIN, 0});
    if (server_) server_->list_fds(fds_);
  }

  /// `fds_` holds the outcome of a poll, or is empty.
  void take_input(Instant now) {
    play_replays(now);
    for (std::size_t i = 0; i < buses_.size(); ++i) {
      if (!fds_.empty() && fds_[i].revents != 0) buses_[i].receive(now);
      buses_[i].reconnect(now);
    }
    if (server_ && !fds_.empty()) server_->serve(std::span(fds_).subspan(buses_.size()), now);
    feed_.flush(now);
  }

  /// Takes turns by time, so that the newest value wins where two replays feed one signal.
  void play_replays(Instant now) {
    if (replays_.size() > 1)
      for (std::optional<Instant> due; (due = next_due()) && *due < now;)
        for (Replay& replay : replays_) replay.play_until(*due);
    for (Replay& replay : replays_) replay.play_until(now);
  }

  std::optional<Instant> next_wake(Instant now) const {
    std::optional<Instant> wake = next_due();
    if (wake) wake = std::max(*wake, now + kShortestReplayWait);
    keep_earlier(wake, feed_.next_flush(now));
    for (const Bus& bus : buses_) keep_earlier(wake, bus.next_attempt());
    return wake;
  }

  ReaderOptions options_;
  Feed feed_;
  std::vector<Replay> replays_;
  std::vector<Bus> buses_;
  std::optional<Server> server_;
  std::vector<pollfd> fds_;
};

SignalReader::SignalReader(std::unique_ptr<Loop> loop) : loop_(std::move(loop)) {}
SignalReader::SignalReader(SignalReader&&) noexcept = default;
SignalReader::~SignalReader() = default;

Result<SignalReader> SignalReader::open(const SignalTable& table, ReaderOptions options) {
  auto loop = std::make_unique<Loop>(table, std::move(options));
  SL_TRY(loop->open_sources());
  return SignalReader(std::move(loop));
}

Result<> SignalReader::run(int stop_fd) {
  return loop_->run(stop_fd);
}

void SignalReader::step(Instant now) {
  loop_->step(now);
}

std::optional<Instant> SignalReader::next_due() const {
  return loop_->next_due();
}

}  // namespace steadylight::signals
