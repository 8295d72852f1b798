#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/problems.h"
#include "app/spec/binding_spec.h"
#include "scene/catalog.h"
#include "scene/scene.h"

namespace steadylight::app {

class Scope;

/// The nodes that one name picks, with all that bindings have set on them.
class Target {
 public:
  Target(Scope& scope, scene::Selector selector, std::vector<std::size_t> entries)
      : scope_(scope), selector_(std::move(selector)), entries_(std::move(entries)) {}

  const scene::Selector& selector() const { return selector_; }
  /// Indices into the scope's catalog.
  const std::vector<std::size_t>& entries() const { return entries_; }
  const scene::CatalogEntry& first_entry() const;
  const scene::NodeSettings& settings() const { return settings_; }
  /// Marks the target as changed.
  scene::NodeSettings& change();

  /// Shows the nodes, even if the design hides them, whenever nothing here hides them.
  void take_over_visibility();
  /// Adds or takes away one reason to be dark or gone.
  void count_reason(scene::Visibility look, int change_by);

 private:
  friend class Scope;

  Scope& scope_;
  scene::Selector selector_;
  std::vector<std::size_t> entries_;
  scene::NodeSettings settings_;
  std::optional<scene::Handle> handle_;
  /// From what is bound, such as "text", to where.
  std::map<std::string, std::string, std::less<>> claims_;
  int dark_ = 0;
  int gone_ = 0;
  bool owns_visibility_ = false;
  bool changed_ = false;
};

/// One binding's say in whether a target shows. All that have one must agree.
class Veto {
 public:
  explicit Veto(Target& target, scene::Visibility look = scene::Visibility::Dark)
      : target_(&target), look_(look) {}

  void set(bool hide) {
    if (std::exchange(hides_, hide) != hide) target_->count_reason(look_, hide ? 1 : -1);
  }

 private:
  Target* target_;
  scene::Visibility look_;
  bool hides_ = false;
};

/// The targets in one frame: the root, a list item or an alert.
class Scope {
 public:
  /// The bindings of `outer` reach into this scope too.
  Scope(const scene::Catalog& catalog, const Scope* outer) : catalog_(catalog), outer_(outer) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  const scene::Catalog& catalog() const { return catalog_; }
  /// Fails for an unknown name, and without `all` for one that several nodes of a picture have.
  Result<Target*> find(const scene::Selector& selector, bool all);
  /// For one entry and no other.
  Target& target_of(std::size_t entry);

  /// Notes that `origin` sets that aspect of the target. Fails if another binding does.
  Result<> claim(Target& target, const std::string& aspect, const std::string& origin);
  /// For each entry of the catalog, the aspects that are claimed here or further out.
  std::vector<std::vector<std::string_view>> claims_by_entry() const;

  /// Of the component that it is for. The root has none.
  std::string key;
  /// Called when a target changes for the first time since the last flush.
  std::function<void()> on_change;
  void flush(scene::Scene& scene);
  void flush(scene::Customizations& customizations);

 private:
  friend class Target;
  Target& target_for(const scene::Selector& selector, std::vector<std::size_t> entries);

  const scene::Catalog& catalog_;
  const Scope* outer_;
  std::deque<Target> targets_;
  std::map<std::vector<std::size_t>, Target*> by_entries_;
  std::vector<Target*> changed_;
};

/// A line of `node = ...` that picks this entry and, if it can, no other.
std::string toml_name_of(const scene::Catalog& catalog, std::size_t entry);

}  // namespace steadylight::app
