#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>

#include "steadylight/app/simulation.h"
#include "support/paths.h"

namespace steadylight::test {

/// A `[design]` table for the small example's design, which more keys may follow.
std::string gauge_design();
/// The same for the cluster, with its animations off.
std::string cluster_design();

/// Throws the error, which fails the test with its message.
template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// An app whose signals are set by hand. It has the numbers A and B, and Vehicle.Speed.
class AppRig {
 public:
  explicit AppRig(const std::string& toml, app::Definition definition = {});

  /// Each makes one frame.
  AppRig& set(std::string_view signal, std::optional<double> value);
  AppRig& press(const std::string& key);
  AppRig& wait(double seconds);

  app::Simulation* operator->() { return &simulation_; }
  Pixmap picture() { return simulation_.picture(); }

 private:
  ScratchFolder folder_;
  app::Definition definition_;
  app::Simulation simulation_;
};

/// Why the app does not start, or "".
std::string start_error(const std::string& toml, app::Definition definition = {});

/// Polls, for up to a minute.
bool eventually(const std::function<bool()>& holds);

}  // namespace steadylight::test
