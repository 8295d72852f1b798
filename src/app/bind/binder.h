#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/bind/choice.h"
#include "app/bind/placeholders.h"
#include "app/spec/app_spec.h"
#include "guard/telltale.h"

namespace steadylight::app {

/// A component with bindings of its own: a list item, a replacement or an alert.
class BoundComponent {
 public:
  BoundComponent(Scope& scope, scene::Component component, std::vector<Named<Choice>> variants,
                 const Reading* when, const Reading* order)
      : scope_(&scope),
        component_(std::move(component)),
        variants_(std::move(variants)),
        when_(when),
        order_(order) {}

  /// Its `when`, if it has one, holds, and each of its variants is picked.
  bool wanted() const;
  /// Null without a `when`.
  const Reading* condition() const { return when_; }
  double order() const { return order_ ? order_->value.number : 0; }
  Scope& scope() const { return *scope_; }
  const scene::Component& current();

 private:
  Scope* scope_;
  scene::Component component_;
  std::vector<Named<Choice>> variants_;
  const Reading* when_;
  const Reading* order_;
};

/// A telltale's rule at work.
struct BoundLamp {
  const BindingSpec* spec = nullptr;
  const Scope* scope = nullptr;
  const Target* target = nullptr;
  Watcher* watcher = nullptr;
  guard::Telltale rule;
  bool lit = false;
  /// Set by each evaluation. Whoever follows the lamp resets it.
  bool evaluated = false;
};

/// Turns bindings into watchers that set targets, and owns the scopes. Mistakes go to `problems`.
class Binder {
 public:
  /// Borrows all. The scene's root must be that of `root`.
  Binder(const AppSpec& app, scene::Resources resources, Watchers& watchers, Problems& problems)
      : app_(app), resources_(std::move(resources)), watchers_(watchers), problems_(problems) {}

  const AppSpec& app() const { return app_; }
  const scene::Resources& resources() const { return resources_; }
  Watchers& watchers() const { return watchers_; }
  Problems& problems() const { return problems_; }

  Result<const scene::Catalog*> catalog_of(const std::string& frame);
  Result<Scope*> add_scope(const std::string& frame, const Scope* outer);

  void bind(const BindingSpec& binding, Scope& scope);
  /// `reader` runs when anything in the component changes.
  std::optional<BoundComponent> bind(const ComponentSpec& component, const Scope& outer,
                                     Watcher& reader);
  /// Reports if that aspect of the target is bound twice, or does not suit its nodes.
  void claim(Scope& scope, Target& target, const std::string& aspect, const std::string& origin);
  /// Marks what the design lists as static, hidden or placeholders. Gives the names that match
  /// nothing.
  std::vector<const NodeName*> apply_design_lists(Scope& scope) const;
  /// After the last binding: applies the design's lists, and blanks the unbound placeholders.
  Findings finish(bool thorough);

  /// The speed, the gear and the telltales, which no alert may cover.
  const std::vector<scene::Selector>& vital_nodes() const { return vital_nodes_; }
  std::deque<BoundLamp>& lamps() { return lamps_; }
  const std::deque<BoundLamp>& lamps() const { return lamps_; }

 private:
  const AppSpec& app_;
  scene::Resources resources_;
  Watchers& watchers_;
  Problems& problems_;
  std::map<std::string, scene::Catalog> catalogs_;
  std::deque<Scope> scopes_;
  std::vector<scene::Selector> vital_nodes_;
  std::deque<BoundLamp> lamps_;
};

/// The property that `property` names, or the only one if it is empty, with its values.
Result<Named<std::vector<std::string>>> variant_property(const Target& target,
                                                         const std::string& property);

}  // namespace steadylight::app
