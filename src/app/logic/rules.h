#pragma once

#include <deque>
#include <vector>

#include "app/logic/values.h"
#include "steadylight/app/cluster.h"

namespace steadylight::app {

/// The `[[on]]` rules of an app: the default reducer.
class Rules {
 public:
  /// Borrows all. Rules add to `actions`.
  Rules(const AppSpec& app, Values& values, std::deque<Action>& actions)
      : app_(app), values_(values), actions_(actions) {}

  void compile(Watchers& watchers, Problems& problems);
  /// Every rule sees the values as they were before the action.
  Effects reduce(const Action& action, Cluster& cluster);

 private:
  struct Rule {
    const RuleSpec* spec = nullptr;
    const Reading* only_if = nullptr;
    /// One for each of the spec's `set`. Null where that is an option's name.
    std::vector<const Reading*> sets;
  };

  const Reading* compile_set(const Named<Formula>& set, Watchers& watchers, Problems& problems);
  void watch_condition(const Formula& when, Watchers& watchers);
  static bool answers(const RuleSpec& spec, const Action& action);
  void apply(const Rule& rule, Cluster& cluster, Effects& effects);

  const AppSpec& app_;
  Values& values_;
  std::deque<Action>& actions_;
  std::vector<Rule> rules_;
  /// For each `when`, whether it was true when it last had data.
  std::deque<bool> held_;
};

}  // namespace steadylight::app
