#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "guard/monitor/lamp_board.h"
#include "steadylight/present/swap_chain.h"

namespace steadylight::guard {

struct Verdict {
  enum class Fault : std::uint8_t {
    Frozen,   ///< The frame on display was made for the lamp's other state.
    Missing,  ///< It is absent, covered or of another colour.
    LitWrongly,
  };

  Fault fault = Fault::Missing;
  /// Its place in LampRules.
  std::size_t lamp = 0;
  /// A line for the log, which names the lamp.
  std::string message;
};

/// A frame that is on display.
struct ShownFrame {
  /// They are read until the next frame is shown.
  PixelView pixels;
  /// How far they are turned from upright.
  present::Rotation rotation = present::Rotation::None;
  /// Any time from the end of its drawing to its flip, on the clock of the signals.
  Instant time;
};

/// How long a lamp may be wrong, unless the app says: 75 ms, or 4.5 refreshes if that is longer.
Duration default_patience(Duration refresh_period);

/// Evaluates one display's telltale rules itself, and compares them with the pixels on display. It
/// reads no clock, makes no system call, and allocates only when new lamps appear.
class TelltaleMonitor {
 public:
  /// The rules go on from what the board remembers, so a new monitor may start at any time.
  static Result<TelltaleMonitor> create(const LampRules& rules, const signals::Catalogue& catalogue,
                                        LampBoard board, Duration patience);
  TelltaleMonitor(TelltaleMonitor&&) noexcept;
  TelltaleMonitor& operator=(TelltaleMonitor&&) noexcept;
  ~TelltaleMonitor();

  std::vector<signals::SignalId> inputs() const;

  /// For each flip of a renderer's frame. Flips may be left out, but not the last one.
  void show(const ShownFrame& frame);
  /// While no renderer's frame is on display: it is off, or has the safe screen.
  void look_away();

  /// Call it after show(), when inputs have `changed`, and at next_check(). Gives a verdict if a
  /// lamp has been wrong for the whole of the patience. The monitor then looks away.
  std::optional<Verdict> check(std::span<const signals::Value> values,
                               std::span<const signals::SignalId> changed, Instant now);
  Instant next_check() const;

 private:
  class State;
  explicit TelltaleMonitor(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace steadylight::guard
