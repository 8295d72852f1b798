#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "steadylight/present/overload.h"
#include "steadylight/present/statistics.h"

namespace steadylight::present {

/// What the pacer did to a present to get back on schedule.
enum class PacingAction : std::uint8_t { None, Skip, Lower, Restart };

struct PacedFrame {
  /// For the Present.
  int interval = 1;
  bool force_immediate = false;
  /// False if the frame is sure to be dropped. Present it with no buffer.
  bool draw = true;
  /// Unknown until the first report of a sequence.
  std::optional<std::int64_t> target;
  /// The time to draw, from the first frame's appearance.
  Duration animation_time{};
  /// The frame of the content that belongs to that time.
  std::int64_t content_frame = 0;
  PacingAction action = PacingAction::None;
};

struct PacerCounts {
  std::int64_t recoveries = 0;
  /// Those caused by a glitch of over a second.
  std::int64_t restarts = 0;
  std::int64_t early = 0;
};

/// Paces video and animation through a full queue. For each frame: wait for room in the queue,
/// `observe` the statistics, `plan`, draw, present, and call `presented`.
class Pacer {
 public:
  /// `queue_length` is the swap chain's. With no `content` rate there is a frame for each refresh.
  explicit Pacer(int queue_length, std::optional<Rate> content = {});

  void observe(const Statistics& statistics);
  /// The next present. Changes nothing.
  PacedFrame plan() const;
  /// The planned frame was accepted as `id`, after `cost` of work.
  void presented(PresentId id, Duration cost);
  /// An outside clock, such as an audio stream's, read `position` at `time`. Once the animation is
  /// a refresh away from it, content is skipped or held.
  void follow(Duration position, Instant time);

  const PacerCounts& counts() const { return counts_; }
  /// How many more presents must pass before another recovery may start.
  std::int64_t hold_off() const { return hold_off_; }
  /// Above 0 under overload, when the application should cut effects or decoding quality.
  int extra_repeats() const { return overload_.extra_repeats(); }

 private:
  struct Entry {
    PresentId id;
    std::int64_t slot;  ///< The target, less the anchor.
  };

  std::int64_t content_frame_at(std::int64_t position) const;
  std::int64_t position_of(std::int64_t content_frame) const;
  std::int64_t step() const;
  void react(std::int64_t lateness);
  void restart();
  void align_animation(std::int64_t newest_target);

  int queue_length_;
  std::optional<Rate> content_;
  RefreshClock clock_;
  std::vector<Entry> targets_;
  std::optional<std::int64_t> anchor_;
  std::int64_t slot_ = 0;          ///< Of the newest present.
  std::int64_t position_ = -1;     ///< Its animation time, in refreshes.
  std::int64_t held_ = 0;          ///< Refreshes for which the animation is to stand still.
  std::optional<Instant> origin_;  ///< When the animation's time was 0.
  std::int64_t owed_ = 0;
  std::int64_t hold_off_ = 0;
  PresentId newest_ = 0;
  PresentId newest_shown_ = 0;
  bool restarted_ = false;
  Overload overload_;
  PacerCounts counts_;
};

}  // namespace steadylight::present
