#include "steadylight/present/pacer.h"

#include <algorithm>
#include <utility>

namespace steadylight::present {
namespace {

constexpr std::size_t kMaxTargets = 512;

}  // namespace

Pacer::Pacer(int queue_length, std::optional<Rate> content)
    : queue_length_(queue_length), content_(content) {
  targets_.reserve(kMaxTargets);
}

std::int64_t Pacer::content_frame_at(std::int64_t position) const {
  const Rate content = content_.value_or(clock_.rate);
  return static_cast<std::int64_t>(__int128{position} * content.count * clock_.rate.seconds /
                                   (__int128{content.seconds} * clock_.rate.count));
}

std::int64_t Pacer::position_of(std::int64_t content_frame) const {
  const Rate content = content_.value_or(clock_.rate);
  const __int128 divisor = __int128{content.count} * clock_.rate.seconds;
  return static_cast<std::int64_t>(
      (__int128{content_frame} * clock_.rate.count * content.seconds + divisor - 1) / divisor);
}

/// How many refreshes of animation lie between the newest present and the next.
std::int64_t Pacer::step() const {
  if (position_ < 0) return 1;
  const std::int64_t frame = content_frame_at(position_);
  const std::int64_t from = extra_repeats() == 0 ? position_ : position_of(frame);
  return position_of(frame + 1) - from + extra_repeats();
}

PacedFrame Pacer::plan() const {
  const std::int64_t position = position_ + step();
  const std::int64_t interval = step() + held_;
  PacedFrame frame{.interval = static_cast<int>(interval),
                   .animation_time = clock_.rate.span(position),
                   .content_frame = content_frame_at(position),
                   .action = restarted_ ? PacingAction::Restart : PacingAction::None};
  if (anchor_) frame.target = *anchor_ + slot_ + interval;
  if (owed_ > 0 && interval > 1) {
    frame.interval -= static_cast<int>(std::min(owed_, interval - 1));
    frame.action = PacingAction::Lower;
  } else if (owed_ > 0) {
    frame.force_immediate = true;
    frame.action = PacingAction::Skip;
    const bool next_skips_too =
        owed_ > 1 && extra_repeats() == 0 && position_of(frame.content_frame + 1) == position + 1;
    frame.draw = !next_skips_too;
  }
  return frame;
}

void Pacer::presented(PresentId id, Duration cost) {
  const PacedFrame frame = plan();
  const std::int64_t advance = step();
  const std::int64_t interval = advance + std::exchange(held_, 0);
  owed_ -= frame.force_immediate ? 1 : interval - frame.interval;
  position_ += advance;
  slot_ += interval;
  hold_off_ = std::max<std::int64_t>(hold_off_ - 1, 0);
  newest_ = id;
  restarted_ = false;
  if (targets_.size() == kMaxTargets) targets_.erase(targets_.begin());
  targets_.push_back({id, slot_});
  overload_.note_frame(cost <= clock_.rate.span(advance - 1), clock_.time);
}

void Pacer::observe(const Statistics& statistics) {
  if (statistics.quality == Statistics::Quality::Unavailable) return;
  if (statistics.sync.rate != clock_.rate && position_ > 0) {
    position_ = statistics.sync.rate.ticks(clock_.rate.span(position_));
  }
  clock_ = statistics.sync;
  if (statistics.quality == Statistics::Quality::Disjoint) return restart();

  newest_shown_ = std::max(newest_shown_, statistics.present_count);
  const auto entry = std::find_if(targets_.begin(), targets_.end(), [&](const Entry& waiting) {
    return waiting.id == statistics.present_count;
  });
  if (entry == targets_.end()) return;
  const std::int64_t slot = entry->slot;
  targets_.erase(targets_.begin(), entry + 1);
  if (anchor_) return react(statistics.present_refresh - (*anchor_ + slot));
  anchor_ = statistics.present_refresh - slot;
  align_animation(*anchor_ + slot_);
}

void Pacer::react(std::int64_t lateness) {
  if (lateness <= 0) {
    counts_.early += lateness < 0 ? 1 : 0;
    return overload_.note_on_time();
  }
  const bool too_late = lateness > clock_.rate.ticks(std::chrono::seconds(1));
  if (!too_late && hold_off_ > 0) return;
  ++(too_late ? counts_.restarts : counts_.recoveries);
  // Lateness from before a change of rate says nothing about the new rate.
  if (overload_.note_glitch() || too_late) return restart();
  owed_ = lateness;
  hold_off_ = lateness + queue_length_;
}

void Pacer::restart() {
  targets_.clear();
  anchor_.reset();
  owed_ = hold_off_ = held_ = 0;
  restarted_ = newest_ > 0;
  // Until the next report, assume that each present which still waits takes one refresh.
  const std::int64_t waiting = std::min<std::int64_t>(newest_ - newest_shown_, queue_length_ - 1);
  if (origin_) align_animation(clock_.refresh + waiting);
}

/// Ties the animation to real time, given the refresh at which the newest present appears.
void Pacer::align_animation(std::int64_t newest_target) {
  const Instant shown = clock_.time_of(newest_target);
  if (!origin_) origin_ = shown - clock_.rate.span(position_);
  const std::int64_t behind = clock_.rate.ticks(shown - *origin_) - position_;
  // The animation never runs backwards. It waits, a second at a time, for real time to catch up.
  position_ += std::max<std::int64_t>(behind, 0);
  held_ = std::clamp<std::int64_t>(-behind, 0, clock_.rate.ticks(std::chrono::seconds(1)));
}

void Pacer::follow(Duration position, Instant time) {
  if (!anchor_) return;
  const Instant shown = clock_.time_of(*anchor_ + slot_ + held_);
  const Instant origin = time - position;
  const Duration drift = shown - origin - clock_.rate.span(position_);
  if (std::chrono::abs(drift) < clock_.period()) return;
  origin_ = origin;
  align_animation(*anchor_ + slot_);
}

}  // namespace steadylight::present
