#pragma once

#include <memory>
#include <string_view>

#include "steadylight/app/definition.h"
#include "steadylight/base/pixels.h"

namespace steadylight::app {

/// Runs an app in the calling thread on the virtual clock, for tests: no display, no other process
/// and no state folder. It gives the same pixels as `run --fast`.
class Simulation {
 public:
  /// Where the signals come from.
  enum class Feed : std::uint8_t { Sources, ByHand };

  /// Borrows `definition`. Makes the frame of time 0.
  static Result<Simulation> start(const Definition& definition, Feed feed = Feed::Sources);
  Simulation(Simulation&&) noexcept;
  ~Simulation();

  /// Makes a frame for each refresh of the next `time`, and at least one. Replays go on.
  Result<> advance(Duration time = {});
  Instant now() const;

  /// Needs Feed::ByHand. The value is in the signal's own unit, and stays until it is set again;
  /// Value{} is no data. It shows, as an action does, at the next advance().
  Result<> set(std::string_view signal, const signals::Value& value);
  void send(Action action);

  /// Those since the last call. They are not carried out.
  Effects take_effects();
  /// What the last frame asked for.
  UpdatePolicy policy() const;
  /// Draws the last frame.
  const Pixmap& picture();

 private:
  struct State;
  explicit Simulation(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace steadylight::app
