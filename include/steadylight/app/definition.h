#pragma once

#include <functional>
#include <string>
#include <vector>

#include "steadylight/app/cluster.h"
#include "steadylight/app/fields.h"
#include "steadylight/app/update_policy.h"
#include "steadylight/guard/telltale_rule.h"

namespace steadylight::app {

/// Queues an action for the reducer. Any thread of the renderer's process may call a copy.
using Send = std::function<void(Action)>;

/// Picks the nodes of a binding.
struct Nodes {
  Nodes(const char* name) : path{name} {}
  /// Some ancestors' names, and then the node's own.
  Nodes(std::initializer_list<const char*> names) : path(names.begin(), names.end()) {}
  explicit Nodes(scene::Selector names, bool several = false)
      : path(std::move(names)), all(several) {}

  scene::Selector path;
  /// Allows a name that several nodes of one picture have.
  bool all = false;
};

/// An app with its types erased. App makes one; a TOML app has only `toml_path`.
struct Definition {
  struct InputEntry {
    std::string place;  ///< Starts each error about it.
    std::string expression;
    std::string unit;
  };
  struct FieldEntry {
    std::string place;
    Nodes nodes;
    FieldPointer field;
  };
  struct TelltaleEntry {
    std::string place;
    Nodes nodes;
    guard::TelltaleRule rule;
  };

  std::string toml_path;
  /// By Input.
  std::vector<InputEntry> inputs;
  std::vector<FieldEntry> fields;
  std::vector<TelltaleEntry> telltales;
  /// By default, Cluster::reduce_by_default.
  std::function<Effects(const Action&, Cluster&)> reduce;
  /// Updates what `fields` point to.
  std::function<UpdatePolicy(const Cluster&)> present;
  /// Both run on the effects thread of the renderer's process, and may block.
  std::function<void(const Send&)> on_start;
  std::function<void(const Effect&, const Send&)> on_effect;
};

}  // namespace steadylight::app
