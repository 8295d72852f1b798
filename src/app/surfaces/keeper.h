#pragma once

#include "app/spec/app_spec.h"
#include "app/surfaces/gate.h"
#include "guard/child.h"

namespace steadylight::app {

/// A process that runs an app's own producers, and a buffer service if the app names none. It
/// starts each again a second after it has ended, and they all end with the calling process.
class ProducerKeeper {
 public:
  /// The calling process must have no other thread.
  static Result<ProducerKeeper> start(const AppSpec& app);

  /// All but its surfaces.
  const GateSettings& sockets() const { return sockets_; }

 private:
  ProducerKeeper(GateSettings sockets, guard::Child child)
      : sockets_(std::move(sockets)), child_(std::move(child)) {}

  GateSettings sockets_;
  guard::Child child_;
};

}  // namespace steadylight::app
