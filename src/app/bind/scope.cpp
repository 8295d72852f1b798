#include "app/bind/scope.h"

#include <algorithm>

#include "base/nearest_name.h"

namespace steadylight::app {
namespace {

Failure no_such_node(const scene::Catalog& catalog, const scene::Selector& selector) {
  const std::string& root = catalog.entries().front().name;
  for (const std::string& name : selector) {
    if (!catalog.find({name}).empty()) continue;
    return fail("'{}' has no node '{}'{}", root, name, nearest_name_hint(name, catalog.names()));
  }
  if (selector.empty()) return fail("a node needs a name");
  return fail("'{}' has no node {}; there is {}", root, scene::describe(selector),
              scene::describe(catalog.path_of(catalog.find({selector.back()}).front())));
}

Failure ambiguous(const scene::Catalog& catalog, const scene::Selector& selector,
                  std::vector<std::size_t> entries) {
  constexpr std::size_t kMostListed = 20;
  const auto is_designed = [&](std::size_t entry) {
    return catalog.entries()[entry].in_designed_picture;
  };
  if (std::ranges::count_if(entries, is_designed) > 1)
    std::erase_if(entries, std::not_fn(is_designed));
  std::string list;
  for (const std::size_t entry : std::span(entries).first(std::min(entries.size(), kMostListed))) {
    list += fmt::format("\n  node = {}  # id {}", toml_name_of(catalog, entry),
                        catalog.entries()[entry].id);
  }
  return fail("{} matches {} nodes; add all = true, or pick one:{}", scene::describe(selector),
              entries.size(), list);
}

}  // namespace

const scene::CatalogEntry& Target::first_entry() const {
  return scope_.catalog().entries()[entries_.front()];
}

scene::NodeSettings& Target::change() {
  if (!std::exchange(changed_, true)) {
    scope_.changed_.push_back(this);
    if (scope_.on_change) scope_.on_change();
  }
  return settings_;
}

void Target::take_over_visibility() {
  owns_visibility_ = true;
  count_reason(scene::Visibility::Dark, 0);
}

void Target::count_reason(scene::Visibility look, int change_by) {
  using enum scene::Visibility;
  (look == Gone ? gone_ : dark_) += change_by;
  std::optional<scene::Visibility>& visibility = change().visibility;
  if (gone_ > 0) {
    visibility = Gone;
  } else if (dark_ > 0) {
    visibility = Dark;
  } else {
    visibility = owns_visibility_ ? std::optional(Shown) : std::nullopt;
  }
}

Result<Target*> Scope::find(const scene::Selector& selector, bool all) {
  std::vector<std::size_t> entries = catalog_.find(selector);
  if (entries.empty()) return no_such_node(catalog_, selector);
  if (!all && catalog_.can_show_several(entries)) return ambiguous(catalog_, selector, entries);
  return &target_for(selector, std::move(entries));
}

Target& Scope::target_of(std::size_t entry) {
  // A component that stands in another node's place need not keep its root's name.
  scene::Selector path = catalog_.path_of(entry);
  if (path.size() > 1) path.erase(path.begin());
  // A name, unlike an id, also reaches the same node in the other variants of a list item.
  if (catalog_.find(path).size() > 1) path.back() = catalog_.entries()[entry].id;
  return target_for(path, {entry});
}

Target& Scope::target_for(const scene::Selector& selector, std::vector<std::size_t> entries) {
  Target*& target = by_entries_[entries];
  if (!target) target = &targets_.emplace_back(*this, selector, std::move(entries));
  return *target;
}

Result<> Scope::claim(Target& target, const std::string& aspect, const std::string& origin) {
  const auto [claim, is_new] = target.claims_.emplace(aspect, origin);
  if (is_new || aspect == "visible") return {};
  return fail("the {} of {} is bound already, at {}", aspect, scene::describe(target.selector_),
              claim->second);
}

std::vector<std::vector<std::string_view>> Scope::claims_by_entry() const {
  std::vector<std::vector<std::string_view>> claims(catalog_.entries().size());
  for (const Scope* scope = this; scope; scope = scope->outer_) {
    for (const Target& target : scope->targets_) {
      if (target.claims_.empty()) continue;
      for (const std::size_t entry :
           scope == this ? target.entries_ : catalog_.find(target.selector_)) {
        for (const auto& claim : target.claims_) claims[entry].push_back(claim.first);
      }
    }
  }
  return claims;
}

void Scope::flush(scene::Scene& scene) {
  for (Target* target : changed_) {
    if (!target->handle_) target->handle_ = scene.select(target->selector_);
    scene.set(*target->handle_, target->settings_);
    target->changed_ = false;
  }
  changed_.clear();
}

void Scope::flush(scene::Customizations& customizations) {
  for (Target* target : changed_) {
    customizations.nodes[target->selector_] = target->settings_;
    target->changed_ = false;
  }
  changed_.clear();
}

std::string toml_name_of(const scene::Catalog& catalog, std::size_t entry) {
  const scene::Selector path = catalog.path_of(entry);
  const auto is_unique = [&](const scene::Selector& selector) {
    return !catalog.can_show_several(catalog.find(selector));
  };
  if (is_unique({path.back()})) return toml_string(path.back());
  for (auto ancestor = path.rbegin() + 1; ancestor != path.rend(); ++ancestor) {
    if (!is_unique({*ancestor, path.back()})) continue;
    return fmt::format("[{}, {}]", toml_string(*ancestor), toml_string(path.back()));
  }
  return toml_string(catalog.entries()[entry].id);
}

}  // namespace steadylight::app
