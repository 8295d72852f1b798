#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "guard/monitor/lamp_board.h"
#include "guard/safe/safe_screen.h"

namespace steadylight::guard {

/// Follows the signals for one display's safe screen, and paints it.
class SafePainter {
 public:
  /// With a `board`, hysteresis, latches and the bulb check go on from where the renderer was, so
  /// make it when the safe screen comes up. Without one there is no bulb check.
  static Result<SafePainter> create(SafeDisplay display, const signals::Catalogue& catalogue,
                                    const LampBoard* board);
  SafePainter(SafePainter&&) noexcept;
  SafePainter& operator=(SafePainter&&) noexcept;
  ~SafePainter();

  std::vector<signals::SignalId> inputs() const;
  /// Call it at the start, when an input has changed, and at next_change(). Returns whether the
  /// picture is now another.
  bool update(std::span<const signals::Value> values, Instant now);
  Instant next_change() const;
  /// Fills an upright buffer of any size. It never reads it.
  void paint(const PixelView& target) const;

  /// What it shows, in words: "87 km/h, D, telltale/oil".
  std::string describe() const;

 private:
  struct State;
  explicit SafePainter(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// For when there is no safe screen: a warning triangle over dashes. It needs no data at all.
void paint_fault_picture(const PixelView& target);

}  // namespace steadylight::guard
