#include "scene/tree/unused_names.h"

#include "base/nearest_name.h"

namespace steadylight::scene {
namespace {

/// Finding the nearest name is slow, and nobody reads more.
constexpr std::size_t kMostNotes = 50;

struct ShownNames {
  std::set<std::string> nodes;
  std::set<std::string> sets;

  void add(const LiveNode& node) {
    nodes.insert(node.origin->name);
    if (node.origin->component) sets.insert(node.origin->component->set_name);
    for (const LiveNode* child : node.children) add(*child);
  }
};

std::string hint_among(std::string_view name, const std::set<std::string>& known) {
  return nearest_name_hint(name, std::vector(known.begin(), known.end()));
}

void note_variants(const LiveTree& tree, const std::set<std::string>& sets,
                   std::vector<std::string>& notes) {
  std::set<std::string> properties;
  ByName<std::set<std::string>> values;
  for (const std::string& set : sets) {
    for (const auto& [property, listed] : tree.document().variant_values(set)) {
      properties.insert(property);
      values[property].insert(listed.begin(), listed.end());
    }
  }
  for (const auto& [property, value] : tree.stage().scope->whole.variants) {
    if (notes.size() >= kMostNotes) return;
    const std::set<std::string>& known = values[property];
    if (known.empty()) {
      notes.push_back(fmt::format("no instance has the variant property '{}'{}", property,
                                  hint_among(property, properties)));
    } else if (!known.contains(value) && !known.contains("*")) {
      notes.push_back(fmt::format("the variant property '{}' has no value '{}'{}", property, value,
                                  hint_among(value, known)));
    }
  }
}

}  // namespace

std::vector<std::string> find_unused_names(const LiveTree& tree) {
  ShownNames shown;
  for (const LiveNode* child : tree.stage().children) shown.add(*child);
  std::vector<std::string> notes;
  Scope& scope = *tree.stage().scope;
  for (const auto& [selector, rule] : scope.rules()) {
    if (!rule.nodes.empty() || selector.empty() || notes.size() >= kMostNotes) continue;
    notes.push_back(fmt::format("no node in the picture is named '{}'{}", selector.back(),
                                hint_among(selector.back(), shown.nodes)));
  }
  note_variants(tree, shown.sets, notes);

  const design::Variables& variables = tree.document().variables();
  const auto note = [&](const auto& found) {
    if (!found && notes.size() < kMostNotes) notes.push_back(found.error().message);
  };
  if (scope.whole.collection) note(variables.collection_id(*scope.whole.collection));
  for (const auto& choice : scope.whole.modes.value_or(ByName<std::string>{})) {
    note(variables.modes_by_name({choice}));
  }
  return notes;
}

}  // namespace steadylight::scene
