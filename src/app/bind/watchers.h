#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "app/problems.h"
#include "app/spec/binding_spec.h"
#include "guard/process/carryover.h"
#include "steadylight/app/update_policy.h"
#include "steadylight/signals/expression.h"

namespace steadylight::app {

/// The latest value of an expression.
struct Reading {
  /// Empty if it did not compile. The app then never starts.
  std::optional<signals::Expression> expression;
  signals::ExpressionState state;
  signals::Value value;
  /// What `value` borrows.
  std::string text;
};

/// A task that runs at the start, when something that it reads changes, and when it asks to.
struct Watcher {
  std::function<UpdatePolicy(Instant)> task;
  Instant due = Instant::max();
  bool queued = false;
  /// It keeps a Reading up to date, and so runs before all others.
  bool evaluates = false;
};

/// Runs only the tasks whose inputs changed. What it hands out lives as long as it does.
class Watchers {
 public:
  Watchers(const signals::Catalogue& catalogue, Problems& problems)
      : catalogue_(catalogue), problems_(problems), by_signal_(catalogue.size()) {}

  const signals::Catalogue& catalogue() const { return catalogue_; }

  Watcher& add();
  /// `reader` runs when the value changes. It may be null.
  const Reading& read(Watcher* reader, const Formula& formula, const signals::Wanted& wanted = {});
  void depend(Watcher& reader, std::span<const signals::SignalId> ids);
  /// All that is read.
  std::vector<signals::SignalId> signals() const;

  void wake(Watcher& watcher);
  void wake_readers(std::span<const signals::SignalId> changed);
  /// Wakes those whose time has come.
  void wake_due(Instant now);
  /// Runs all that are awake, and those that they wake.
  void run(std::span<const signals::Value> values, Instant now);
  /// For the tasks of run().
  std::span<const signals::Value> values() const { return values_; }
  UpdatePolicy policy() const;

  /// What the next renderer needs if this one is lost. Add to it while the app loads.
  guard::KeptState& kept() { return kept_; }
  const guard::KeptState& kept() const { return kept_; }
  /// Wakes all, in a renderer that takes over from another.
  void resume();
  /// From resume() until finish_resuming(): tasks jump to the present, and make up for nothing.
  bool resuming() const { return resuming_; }
  void finish_resuming() { resuming_ = false; }

 private:
  UpdatePolicy evaluate(Reading& reading, Watcher* reader, Instant now);
  void run_one(Watcher& watcher, Instant now);

  const signals::Catalogue& catalogue_;
  Problems& problems_;
  std::deque<Watcher> watchers_;
  std::deque<Reading> readings_;
  std::vector<std::vector<Watcher*>> by_signal_;
  std::vector<Watcher*> awake_evaluators_;
  std::vector<Watcher*> awake_;
  std::vector<Watcher*> timed_;
  std::span<const signals::Value> values_;
  guard::KeptState kept_;
  bool resuming_ = false;
};

}  // namespace steadylight::app
