#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>

#include "steadylight/app/simulation.h"
#include "support/expectations.h"
#include "support/paths.h"

namespace steadylight::test {

/// A `[design]` table for the small example's design, which more keys may follow.
std::string gauge_design();
/// The same for the cluster, with its animations off.
std::string cluster_design();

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

}  // namespace steadylight::test
