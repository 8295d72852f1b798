#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "design/behavior.h"
#include "design/variables.h"
#include "steadylight/scene/customizations.h"

namespace steadylight::scene {

using NodeIndex = std::uint32_t;
/// The nodes to work on again when something changes.
using Watchers = std::set<NodeIndex>;

/// How much of a node is out of date. Each level includes those before it.
enum class Stale : std::uint8_t {
  No,
  Paint,
  Content,    ///< Its text and its layout style.
  Structure,  ///< Its variant, its rules and which children it has.
  Subtree,    ///< All that, for every node below it too.
};

Stale staleness(const NodeSettings& before, const NodeSettings& after);

/// Settings, and the nodes that they now apply to.
struct Rule {
  Selector selector;
  NodeSettings settings;
  Watchers nodes;
};

/// What variables resolve against.
struct Theme {
  /// The design's, with the app's values put in.
  std::shared_ptr<const design::Variables> variables;
  std::optional<design::Modes> modes;
  std::string collection_id;
  /// What find() has found for nodes on which the design's modes have no effect.
  std::unordered_map<std::string, const design::VariableValue*> found;

  /// `designed` are the modes that the design sets for the node, or null.
  const design::VariableValue* find(const std::string& id, const design::Modes* designed);
};

/// The customizations of the whole scene, or of one component in it.
class Scope {
 public:
  explicit Scope(Scope* outer) : outer_(outer) {}

  Scope* outer() const { return outer_; }
  /// Rules are never removed, and keep their addresses.
  std::map<Selector, Rule>& rules() { return rules_; }
  Rule& add_rule(const Selector& selector);
  /// Appends the rules whose selectors end in `name`.
  void find_rules(std::string_view name, std::vector<Rule*>& out) const;

  /// With those of the outer scopes.
  design::VariantProperties variants() const;
  /// Worked out again only when `version` is new.
  Theme& theme(const design::Variables& designed, std::uint64_t version);

  /// All but `nodes`, which rules() stands for.
  Customizations whole;

 private:
  Scope* outer_;
  std::map<Selector, Rule> rules_;
  std::multimap<std::string_view, Rule*> by_last_name_;
  std::unique_ptr<Theme> theme_;
  std::optional<std::uint64_t> theme_version_;
};

}  // namespace steadylight::scene
