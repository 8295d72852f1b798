#pragma once

#include <optional>

#include "guard/monitor/monitor.h"

namespace steadylight::guard {

/// Follows one slot of the board through the frames: where its lamp is, and what the pixels there
/// show.
class LampWatch {
 public:
  /// `lamps` counts the rules.
  LampWatch(std::size_t slot, std::size_t lamps) : slot_(slot), lamps_(lamps) {}

  /// Takes the view that holds for `frame`. Returns whether that is another one.
  bool follow(const LampBoard& board, const ShownFrame& frame);
  /// Reads a few of the points, and others with each `turn`. Returns whether any has changed.
  bool glance(const ShownFrame& frame, std::size_t turn) const;
  /// Reads all the points. Gives the fault, if the picture is not that of a lamp that is `lit`.
  std::optional<Verdict::Fault> look(const LampBoard& board, const ShownFrame& frame, bool lit);

  const LampView& view() const { return view_; }
  /// Whether there is anything to look for.
  bool active() const { return active_; }
  /// Whether the last look() found the lamp.
  bool is_seen() const { return shows_lamp(view_.stencil, seen_); }

 private:
  void take(const LampView& view);

  std::size_t slot_;
  std::size_t lamps_;
  /// Those of the slot that have been dealt with.
  std::uint64_t posts_ = 0;
  LampView view_;
  bool active_ = false;
  Sighting seen_{};
  /// How this stencil's points last looked when all was well. They expose a lamp that is faint, or
  /// that lies over an outline of its own colour.
  std::optional<Sighting> dark_look_;
  std::optional<Sighting> lit_look_;
};

}  // namespace steadylight::guard
