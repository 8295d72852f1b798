#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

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
  ~EffectRunner();

  void add(Effects effects);

 private:
  void work();
  void carry_out(const Effect& effect);
  Result<> play(const Chime& chime) const;

  const Definition& definition_;
  const ChimesSpec& chimes_;
  Send send_;
  bool audible_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Effect> queue_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace steadylight::app
