#pragma once

#include <string>

#include "app/logic/worker.h"
#include "app/spec/app_spec.h"
#include "steadylight/app/definition.h"

namespace steadylight::app {

/// Within a catch block: what was thrown.
std::string current_exception_text();

/// Reports each chime that has no sound although there is a player, and each missing sound file.
void check_chimes(const AppSpec& app, Problems& problems);

/// Carries out effects in order, on a thread of its own that starts with the first one. The queue
/// has no limit, and the destructor waits for it to empty, so that no effect is lost.
class EffectRunner {
 public:
  /// Borrows both. Unless `audible`, chimes are only logged.
  EffectRunner(const Definition& definition, const ChimesSpec& chimes, Send send, bool audible);

  void add(Effects effects);

 private:
  void work();
  void carry_out(const Effect& effect);
  Result<> play(const Chime& chime) const;

  const Definition& definition_;
  const ChimesSpec& chimes_;
  Send send_;
  bool audible_;
  Worker<Effects> worker_{[this] { work(); }};
};

}  // namespace steadylight::app
