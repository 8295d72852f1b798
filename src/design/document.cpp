#include "design/document.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "base/nearest_name.h"
#include "design/overrides.h"
#include "design/reading.h"

namespace steadylight::design {

struct ListedVariant {
  const View* view = nullptr;
  VariantProperties properties;
};

namespace {

/// Of the variants that fit, the one with the most wanted values, and then the most wildcards for
/// wanted properties; or null. A property that `wanted` lacks may have any value.
const View* best_fit(const std::vector<ListedVariant>& variants, const VariantProperties& wanted,
                     const std::string& set_id) {
  const View* best = nullptr;
  std::pair best_score(0, 0);
  for (const ListedVariant& variant : variants) {
    bool fits = variant.view->set_id == set_id;
    std::pair score(0, 0);
    for (const auto& [property, value] : variant.properties) {
      const auto asked = wanted.find(property);
      if (asked == wanted.end()) continue;
      fits = fits && (value == asked->second || value == "*");
      ++(value == asked->second ? score.first : score.second);
    }
    if (fits && (!best || score > best_score)) {
      best = variant.view;
      best_score = score;
    }
  }
  return best;
}

bool sets_any_property(const VariantProperties& wanted, const VariantProperties& properties) {
  return std::any_of(wanted.begin(), wanted.end(),
                     [&](const auto& pair) { return properties.contains(pair.first); });
}

std::string variant_name(const VariantProperties& properties) {
  std::string name;
  for (const auto& [property, value] : properties) {
    name += fmt::format("{}{}={}", name.empty() ? "" : ", ", property, value);
  }
  return name;
}

/// A copy of the layer with this id, facing as it does in its view, as Figma exports it. `above`
/// is what the ancestors of `node` do to it.
std::optional<Node> cut_out(const Node& node, std::string_view id, Transform above) {
  if (node.id != id) {
    for (const Node& child : node.children) {
      if (auto found = cut_out(child, id, above * node.transform)) return found;
    }
    return std::nullopt;
  }
  above.tx = above.ty = 0;
  if (above == Transform()) return node;
  const Size size = node.designed_box.size();
  const Rect bounds = above.map_bounds(Rect::of(size));
  Node turned{.layout = {.width = Length::points(bounds.width()),
                         .height = Length::points(bounds.height()),
                         .drawn_width = size.width,
                         .drawn_height = size.height},
              .size = size,
              .designed_box = Rect::of(bounds.size()),
              .transform = Transform::translate({-bounds.left, -bounds.top}) * above,
              .children = {node}};
  Layout& inner = turned.children.front().layout;
  inner.absolute = true;
  inner.inset = {.left = Length::points(0), .top = Length::points(0)};
  inner.margin = {};
  inner.width = Length::points(size.width);
  inner.height = Length::points(size.height);
  return turned;
}

}  // namespace

struct Document::State {
  /// The swap that made a node, so that a variant which holds itself is noticed.
  struct Origin {
    const Node* instance = nullptr;
    const Node* variant = nullptr;
  };

  std::string path;
  Contents contents;
  std::unordered_map<std::string_view, const View*> by_name;
  std::unordered_map<std::string_view, const View*> by_id;
  std::unordered_map<std::string_view, std::vector<ListedVariant>> sets;

  std::mutex mutex;
  std::unordered_map<const View*, Node> decoded;
  std::map<std::pair<const Node*, const Node*>, Node> swapped;
  std::map<std::string, Node> cut_outs;
  std::unordered_map<const Node*, Origin> origins;
  int swapped_nodes = 0;

  static const View* find(const std::unordered_map<std::string_view, const View*>& index,
                          std::string_view key) {
    const auto found = index.find(key);
    return found == index.end() ? nullptr : found->second;
  }

  Result<const Node*> swap(const Node& instance, const Node* original, const Node& variant);
};

Result<const Node*> Document::State::swap(const Node& instance, const Node* original,
                                          const Node& variant) {
  const std::lock_guard lock(mutex);
  const std::pair key(&instance, &variant);
  if (const auto known = swapped.find(key); known != swapped.end()) return &known->second;

  for (auto at = origins.find(&instance); at != origins.end();
       at = origins.find(at->second.instance)) {
    if (at->second.variant != &variant) continue;
    return fail("{}: variant '{}' of '{}' holds itself, through '{}'", path, variant.name,
                instance.component->set_name, instance.name);
  }
  if (swapped_nodes > kMaxViewNodes) {
    return fail("{}: variant swaps make over {} layers", path, kMaxViewNodes);
  }
  Result<Node> made = attempt([&] { return swap_variant(instance, original, variant); });
  if (!made) return fail("{}: overrides of '{}': {}", path, instance.name, made.error().message);

  const Node& result = swapped.emplace(key, std::move(*made)).first->second;
  for_each_node(result, [&](const Node& node) {
    ++swapped_nodes;
    if (node.component && &node != &result) origins[&node] = {&instance, &variant};
  });
  return &result;
}

Document::Document(std::string path, Contents contents) : state_(std::make_shared<State>()) {
  state_->path = std::move(path);
  state_->contents = std::move(contents);
  for (const View& listed : state_->contents.views) {
    state_->by_id.emplace(listed.id, &listed);
    const View*& named = state_->by_name[listed.name];
    if (!named || (named->nested && !listed.nested)) named = &listed;
    if (!listed.set_name.empty()) {
      state_->sets[listed.set_name].push_back({&listed, parse_variant_name(listed.name)});
    }
  }
}

const std::string& Document::path() const {
  return state_->path;
}

const Contents& Document::contents() const {
  return state_->contents;
}

Result<const Node*> Document::view(const View& listed) const {
  const std::lock_guard lock(state_->mutex);
  auto known = state_->decoded.find(&listed);
  if (known == state_->decoded.end()) {
    Result<Node> node = listed.decode();
    if (!node) return fail("{}: view '{}': {}", path(), listed.name, node.error().message);
    known = state_->decoded.emplace(&listed, std::move(*node)).first;
  }
  return &known->second;
}

Result<const Node*> Document::view(std::string_view name, const VariantProperties& wanted) const {
  const View* named = State::find(state_->by_name, name);
  if (const auto set = state_->sets.find(name); set != state_->sets.end()) {
    const ListedVariant& first = set->second.front();
    if (!named || named->nested || sets_any_property(wanted, first.properties)) {
      if (const View* fit = best_fit(set->second, wanted, first.view->set_id)) return view(*fit);
      return fail("{}: '{}' has no variant '{}'; one that it has is '{}'", path(), name,
                  variant_name(wanted), first.view->name);
    }
  }
  if (named) return view(*named);
  if (const View* with_id = State::find(state_->by_id, name)) return view(*with_id);
  return inner_node(name);
}

Result<const Node*> Document::inner_node(std::string_view id) const {
  const bool may_be_id = id.find(':') != std::string_view::npos;
  std::vector<std::string> names;
  for (const View& listed : contents().views) {
    names.push_back(listed.set_name.empty() ? listed.name : listed.set_name);
    if (!may_be_id || listed.nested) continue;
    SL_TRY_ASSIGN(const Node* root, view(listed));
    if (std::optional<Node> found = cut_out(*root, id, {})) {
      const std::lock_guard lock(state_->mutex);
      return &state_->cut_outs.emplace(id, std::move(*found)).first->second;
    }
  }
  return fail("{}: no view is named '{}'{}", path(), id, nearest_name_hint(id, names));
}

Result<const Node*> Document::with_variant(const Node& instance,
                                           const VariantProperties& wanted) const {
  if (!instance.component) return &instance;
  const ComponentInfo& component = *instance.component;
  const auto set = state_->sets.find(component.set_name);
  if (set == state_->sets.end() || !sets_any_property(wanted, component.variant)) return &instance;

  VariantProperties properties = component.variant;
  for (auto& [property, value] : properties) {
    if (const auto asked = wanted.find(property); asked != wanted.end()) value = asked->second;
  }
  if (properties == component.variant) return &instance;
  const View* made_from = State::find(state_->by_id, component.id);
  const View& sibling = made_from ? *made_from : *set->second.front().view;
  const View* fit = best_fit(set->second, properties, sibling.set_id);
  if (!fit || fit->id == component.id) return &instance;
  // A set may mix variants that have no property in common.
  if (!sets_any_property(properties, parse_variant_name(fit->name))) return &instance;

  SL_TRY_ASSIGN(const Node* variant, view(*fit));
  SL_TRY_ASSIGN(const Node* original, made_from ? view(*made_from) : nullptr);
  return state_->swap(instance, original, *variant);
}

std::map<std::string, std::vector<std::string>> Document::variant_values(
    std::string_view set_name) const {
  std::map<std::string, std::vector<std::string>> result;
  const auto set = state_->sets.find(set_name);
  if (set == state_->sets.end()) return result;
  for (const ListedVariant& variant : set->second) {
    for (const auto& [property, value] : variant.properties) {
      std::vector<std::string>& values = result[property];
      if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
    }
  }
  return result;
}

Result<std::string_view> Document::image(const std::string& key) const {
  const auto found = contents().images.find(key);
  if (found == contents().images.end()) return std::string_view();
  const std::lock_guard lock(state_->mutex);
  Result<std::string_view> bytes = found->second();
  if (!bytes) return fail("{}: image '{}': {}", path(), key, bytes.error().message);
  return bytes;
}

}  // namespace steadylight::design
