#include "app/logic/effects.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/log.h"
#include "base/nearest_name.h"

namespace steadylight::app {

std::string current_exception_text() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "something that is no std::exception";
  }
}

void check_chimes(const AppSpec& app, Problems& problems) {
  std::vector<std::string> names;
  for (const auto& [name, path] : app.chimes.sounds) {
    names.push_back(name);
    if (access(path.c_str(), R_OK) == 0) continue;
    problems.add(app.path, "the sound of the chime '{}', {}: {}", name, path, std::strerror(errno));
  }
  if (app.chimes.player.empty()) return;
  const auto check = [&](const std::string& origin, const std::string& chime) {
    if (chime.empty() || std::ranges::find(names, chime) != names.end()) return;
    problems.add(origin, "[chimes.sounds] has no '{}'{}", chime, nearest_name_hint(chime, names));
  };
  for (const RuleSpec& rule : app.rules) check(rule.origin, rule.chime);
  for (const AlertSpec& alert : app.alerts) check(alert.frame.origin, alert.chime);
}

EffectRunner::EffectRunner(const Definition& definition, const ChimesSpec& chimes, Send send,
                           bool audible)
    : definition_(definition), chimes_(chimes), send_(std::move(send)), audible_(audible) {
  if (definition.on_start) worker_.start();
}

void EffectRunner::add(Effects effects) {
  if (effects.empty()) return;
  worker_.post([&](Effects& queue) { std::ranges::move(effects, std::back_inserter(queue)); });
}

void EffectRunner::work() {
  const auto guarded = [](const auto& call) {
    try {
      call();
    } catch (...) {
      log_error("the app threw on the effects thread: {}", current_exception_text());
    }
  };
  if (definition_.on_start) guarded([&] { definition_.on_start(send_); });
  for (Worker<Effects>::Delivery delivery; !delivery.is_last;) {
    delivery = worker_.take();
    if (!delivery.mail) continue;
    for (const Effect& effect : *delivery.mail) guarded([&] { carry_out(effect); });
  }
}

void EffectRunner::carry_out(const Effect& effect) {
  if (definition_.on_effect) definition_.on_effect(effect, send_);
  const auto* chime = std::get_if<Chime>(&effect);
  if (!chime) return;
  if (audible_ && !chimes_.player.empty()) {
    if (const auto played = play(*chime); !played) {
      log_warning("the chime '{}' was not played: {}", chime->name, played.error().message);
    }
  } else if (!definition_.on_effect) {
    log_info("chime: {}", chime->name);
  }
}

Result<> EffectRunner::play(const Chime& chime) const {
  const auto sound = std::ranges::find(chimes_.sounds, chime.name, &Named<std::string>::name);
  if (sound == chimes_.sounds.end()) return fail("it is not in [chimes.sounds]");
  std::vector<std::string> words = chimes_.player;
  words.push_back(sound->value);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t player = 0;
  // The empty mask undoes this process's blocking of SIGINT and SIGTERM.
  posix_spawnattr_t attributes{};
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error =
      posix_spawnp(&player, arguments[0], nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) return fail("{}: {}", words[0], std::strerror(error));
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(player, &status, 0));
  if (status != 0) return fail("{} failed", words[0]);
  return {};
}

}  // namespace steadylight::app
