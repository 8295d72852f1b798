#include "design/variables.h"

#include <algorithm>
#include <vector>

#include "base/nearest_name.h"

namespace steadylight::design {
namespace {

constexpr int kMaxAliasSteps = 64;

template <typename Map>
const typename Map::mapped_type* entry_of(const Map& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

const Variable* themed(const Variables& all, const Variable* variable, const std::string& theme) {
  if (theme.empty() || variable->collection == theme) return variable;
  for (const auto& [id, other] : all.variables) {
    if (other.collection == theme && other.name == variable->name) return &other;
  }
  return variable;
}

const VariableValue* value_in(const Variables& all, const Variable& variable, const Modes& modes) {
  if (const std::string* mode = entry_of(modes, variable.collection)) {
    if (const VariableValue* value = entry_of(variable.values, *mode)) return value;
  }
  const Collection* collection = entry_of(all.collections, variable.collection);
  return collection ? entry_of(variable.values, collection->default_mode) : nullptr;
}

/// Follows aliases under each choice of modes that they meet.
class AliasWalk {
 public:
  explicit AliasWalk(const Variables& all) : all_(all) {}

  Result<> start_at(const Variable& variable) {
    steps_left_ = kMaxSteps;
    return follow(variable);
  }

 private:
  /// Choices multiply along a chain. Past this many, find() still ends by its own limit.
  static constexpr int kMaxSteps = 1024;

  Result<> follow(const Variable& variable) {
    if (--steps_left_ < 0) return {};
    const bool met = std::find(chain_.begin(), chain_.end(), &variable) != chain_.end();
    chain_.push_back(&variable);
    if (met) return fail("variables refer to each other in a circle: {}", names());
    if (chain_.size() > kMaxAliasSteps) {
      return fail("variable '{}' leads through over {} aliases", chain_[0]->name, kMaxAliasSteps);
    }
    for (const auto& [mode, value] : variable.values) {
      const Alias* alias = std::get_if<Alias>(&value);
      const Variable* target = alias ? entry_of(all_.variables, alias->variable) : nullptr;
      if (!target) continue;
      const auto [choice, is_new] = chosen_.emplace(variable.collection, mode);
      if (choice->second == mode) SL_TRY(follow(*target));
      if (is_new) chosen_.erase(choice);
    }
    chain_.pop_back();
    return {};
  }

  std::string names() const {
    std::string text;
    for (const Variable* link : chain_) text += (text.empty() ? "'" : " -> '") + link->name + "'";
    return text;
  }

  const Variables& all_;
  std::vector<const Variable*> chain_;
  Modes chosen_;
  int steps_left_ = 0;
};

}  // namespace

Result<std::string> Variables::collection_id(const std::string& name) const {
  std::vector<std::string> names;
  for (const auto& [id, collection] : collections) {
    if (collection.name == name) return id;
    names.push_back(collection.name);
  }
  return fail("no variable collection is named '{}'{}", name, nearest_name_hint(name, names));
}

Result<Modes> Variables::modes_by_name(const std::map<std::string, std::string>& names) const {
  Modes modes;
  for (const auto& [collection_name, mode_name] : names) {
    SL_TRY(collection_id(collection_name));
    // Copies of a library's collection share its name.
    std::vector<std::string> known;
    const std::size_t before = modes.size();
    for (const auto& [id, collection] : collections) {
      if (collection.name != collection_name) continue;
      for (const auto& [name, mode] : collection.modes) {
        if (name == mode_name) modes[id] = mode;
        known.push_back(name);
      }
    }
    if (modes.size() == before) {
      return fail("collection '{}' has no mode '{}'{}", collection_name, mode_name,
                  nearest_name_hint(mode_name, known));
    }
  }
  return modes;
}

const VariableValue* Variables::find(const std::string& id, const Modes& modes,
                                     const std::string& theme) const {
  const Variable* variable = entry_of(variables, id);
  for (int step = 0; variable && step < kMaxAliasSteps; ++step) {
    const VariableValue* value = value_in(*this, *themed(*this, variable, theme), modes);
    const Alias* alias = std::get_if<Alias>(value);
    if (!alias) return value;
    variable = entry_of(variables, alias->variable);
  }
  return nullptr;
}

Result<> Variables::check_aliases() const {
  AliasWalk walk(*this);
  for (const auto& [id, variable] : variables) SL_TRY(walk.start_at(variable));
  return {};
}

}  // namespace steadylight::design
