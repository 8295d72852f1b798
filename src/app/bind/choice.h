#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/bind/watchers.h"
#include "guard/choice_table.h"

namespace steadylight::app {

struct ChoiceContext {
  Watchers& watchers;
  Problems& problems;
  /// Runs when the pick may have changed.
  Watcher& reader;
  /// Stands in for a missing `by`, in `unit`.
  std::optional<Formula> signal;
  std::string unit;
};

/// A compiled ChoiceSpec.
class Choice {
 public:
  /// If there are `allowed` outcomes, any other is reported, and without a map each is picked by
  /// the value, label or text that it spells.
  Choice(const ChoiceSpec& spec, const ChoiceContext& context,
         std::span<const std::string> allowed = {});

  const std::vector<std::string>& outcomes() const { return outcomes_; }
  /// An index into outcomes(). A value that has no mapping counts as no data.
  std::optional<std::size_t> pick() const;
  const guard::ChoiceTable& table() const { return table_; }

 private:
  std::size_t add_outcome(const std::string& outcome);
  void check_keys(const ChoiceSpec& spec, Problems& problems) const;

  const Reading* by_ = nullptr;
  std::vector<std::string> outcomes_;
  guard::ChoiceTable table_;
};

}  // namespace steadylight::app
