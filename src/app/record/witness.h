#pragma once

#include <span>

#include "steadylight/app/actions.h"
#include "steadylight/base/clock.h"
#include "steadylight/signals/value.h"

namespace steadylight::app {

class Engine;

/// Is told of all that goes into an Engine, on the engine's thread.
class Witness {
 public:
  struct PassEnd {
    std::span<const signals::Value> values;
    /// It has taken over from a lost engine.
    bool resumed = false;
    /// No transition runs and no action waits, so Engine::save_state() says all.
    bool settled = false;
  };

  virtual ~Witness() = default;

  virtual void note_action(const Action& /*action*/) {}
  virtual void begin_pass(Instant /*read*/, Instant /*shown*/, int /*width*/, int /*height*/) {}
  /// A pass reads the table once, and again after each of its own writes.
  virtual void before_reading() {}
  virtual void after_reading(std::span<const signals::SignalId> /*changed*/,
                             std::span<const signals::Value> /*values*/) {}
  virtual void end_pass(const Engine& /*engine*/, const PassEnd& /*end*/) {}
};

}  // namespace steadylight::app
