#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "signals/table/table.h"
#include "steadylight/base/owned_fd.h"

namespace steadylight::signals {

inline constexpr std::size_t kMaxSignals = 16384;
inline constexpr std::array kViewers = {
    Viewer::Renderer, Viewer::SecondRenderer, Viewer::ThirdRenderer, Viewer::FourthRenderer,
    Viewer::Monitor,  Viewer::Supervisor,     Viewer::Panels};

/// A bit for each Viewer.
using ViewerSet = std::uint32_t;

constexpr ViewerSet bit_of(Viewer viewer) {
  return ViewerSet{1} << static_cast<int>(viewer);
}

struct Sample {
  Value value;
  Instant arrival;
  /// From then on it is no data.
  Instant deadline = Instant::max();
};

using TextBuffer = std::array<char, kMaxTextBytes>;

/// The memory and the kernel objects behind a SignalTable. Each signal has one writer.
///
/// Each viewer has a timer that is set to its earliest deadline. A reader that gets input keeps
/// moving it on, so it fires only if the input or the reader has stopped.
class SharedTable {
 public:
  static Result<std::shared_ptr<SharedTable>> create(std::size_t signal_count, Timing timing);

  std::size_t size() const { return slots_.size(); }
  bool real_time() const { return static_cast<bool>(doorbells_[0]); }

  /// The sample's text is in `text`.
  Sample read(SignalId id, TextBuffer& text) const;
  /// Returns the viewers that have to hear of it: pass them to mark().
  ViewerSet write(SignalId id, const Sample& sample);

  /// Adds the signal to the viewers' changes. Returns those to whom it was new: ring() them.
  ViewerSet mark(SignalId id, ViewerSet viewers);
  void ring(ViewerSet viewers) const;
  /// Moves the viewer's changes to the end of `ids`.
  void take_changes(Viewer viewer, std::vector<SignalId>& ids);

  void watch(Viewer viewer, std::span<const SignalId> ids);
  ViewerSet watchers(SignalId id) const { return slots_[index_of(id)].watchers; }
  /// Counts the calls of watch().
  std::uint32_t watch_count(Viewer viewer) const { return channel(viewer).watch_count; }

  /// A viewer that has timed a signal out must hear of the next write, even of the same value.
  void note_timed_out(SignalId id, Viewer viewer) {
    slots_[index_of(id)].timed_out |= bit_of(viewer);
  }
  /// For a viewer that holds a live value after all, and so must hear when that times out.
  void withdraw_timed_out(SignalId id, Viewer viewer) {
    slots_[index_of(id)].timed_out &= ~bit_of(viewer);
  }
  ViewerSet timed_out(SignalId id) const { return slots_[index_of(id)].timed_out; }

  /// Instant::max() stops the timer.
  void set_timer(Viewer viewer, Instant time);
  Instant timer(Viewer viewer) const { return channel(viewer).timer; }
  int timer_fd(Viewer viewer) const { return timers_[static_cast<int>(viewer)].get(); }
  int doorbell_fd(Viewer viewer) const { return doorbells_[static_cast<int>(viewer)].get(); }

 private:
  using Word = std::atomic<std::uint64_t>;

  struct Copy {
    std::atomic<bool> has_data;
    std::atomic<std::uint32_t> text_size;
    std::atomic<double> number;
    std::atomic<Instant> arrival;
    std::atomic<Instant> deadline;
  };

  /// A write fills the copy that is not in use, and then counts `version` up to switch to it.
  struct Slot {
    Word version;
    std::atomic<ViewerSet> watchers;
    std::atomic<ViewerSet> timed_out;
    std::array<Copy, 2> copies;
  };

  /// Kept apart from the slots, so that numbers never touch these pages.
  using Texts = std::array<std::array<Word, kMaxTextBytes / sizeof(Word)>, 2>;

  struct Channel {
    std::atomic<Instant> timer;
    std::atomic<std::uint32_t> watch_count;
    std::array<Word, kMaxSignals / 64> changes;
  };

  Channel& channel(Viewer viewer) const { return channels_[static_cast<int>(viewer)]; }

  std::shared_ptr<void> memory_;
  std::span<Channel> channels_;
  std::span<Slot> slots_;
  std::span<Texts> texts_;
  std::array<OwnedFd, kViewers.size()> doorbells_;
  std::array<OwnedFd, kViewers.size()> timers_;
};

}  // namespace steadylight::signals
