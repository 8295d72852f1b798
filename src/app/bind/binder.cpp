#include "app/bind/binder.h"

#include <strings.h>

#include <algorithm>

#include "app/bind/parts.h"
#include "assets/font/font_library.h"
#include "base/nearest_name.h"
#include "design/document.h"

namespace steadylight::app {
namespace {

template <typename Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

Result<std::vector<std::string>> values_of_property(const design::Document& document,
                                                    const std::string& set,
                                                    const std::string& property) {
  const auto properties = document.variant_values(set);
  if (properties.contains(property)) return properties.at(property);
  return fail("'{}' has no variant property '{}'{}", set, property,
              nearest_name_hint(property, keys_of(properties)));
}

void add_new(std::vector<scene::Selector>& nodes, const scene::Selector& node) {
  if (std::ranges::find(nodes, node) == nodes.end()) nodes.push_back(node);
}

bool is_vital(const BindingSpec& binding) {
  if (binding.role || binding.telltale) return true;
  if (!binding.text) return false;
  const std::string sources =
      binding.text->constant.value_or("") + (binding.signal ? binding.signal->text : "");
  return sources.find("Vehicle.Speed") != std::string::npos;
}

bool has_vital_name(const scene::CatalogEntry& entry) {
  return is_telltale_name(entry.name) ||
         (entry.placeholder && strcasecmp(entry.name.c_str() + 1, "speed") == 0);
}

}  // namespace

bool BoundComponent::wanted() const {
  return (!when_ || when_->value.is_true()) &&
         std::ranges::all_of(variants_,
                             [](const auto& variant) { return variant.value.pick().has_value(); });
}

const scene::Component& BoundComponent::current() {
  for (const auto& [property, choice] : variants_) {
    if (const auto picked = choice.pick())
      component_.customizations.variants[property] = choice.outcomes()[*picked];
  }
  scope_->flush(component_.customizations);
  return component_;
}

Result<Named<std::vector<std::string>>> variant_property(const Target& target,
                                                         const std::string& property) {
  const auto& properties = target.first_entry().variant_properties;
  const std::string node = scene::describe(target.selector());
  if (properties.empty()) return fail("{} is no instance of a component set", node);
  const auto found =
      property.empty() && properties.size() == 1 ? properties.begin() : properties.find(property);
  if (found != properties.end())
    return Named<std::vector<std::string>>{found->first, found->second};
  if (property.empty()) {
    return fail("{} has several variant properties; name one, as in property = {}", node,
                toml_string(properties.begin()->first));
  }
  return fail("{} has no variant property '{}'{}", node, property,
              nearest_name_hint(property, keys_of(properties)));
}

Result<const scene::Catalog*> Binder::catalog_of(const std::string& frame) {
  if (!catalogs_.contains(frame)) {
    SL_TRY_ASSIGN(auto catalog, scene::Catalog::of(resources_, frame));
    catalogs_.emplace(frame, std::move(catalog));
  }
  return &catalogs_.at(frame);
}

Result<Scope*> Binder::add_scope(const std::string& frame, const Scope* outer) {
  SL_TRY_ASSIGN(const scene::Catalog* catalog, catalog_of(frame));
  return &scopes_.emplace_back(*catalog, outer);
}

void Binder::claim(Scope& scope, Target& target, const std::string& aspect,
                   const std::string& origin) {
  if (const auto claimed = scope.claim(target, aspect, origin); !claimed) {
    problems_.add(origin, "{}", claimed.error().message);
  }
  if (&scope == &scopes_.front() && has_vital_name(target.first_entry())) {
    add_new(vital_nodes_, target.selector());
  }
  const auto any_entry = [&](auto test) {
    return std::ranges::any_of(target.entries(), [&](std::size_t index) {
      return test(scope.catalog().entries()[index]);
    });
  };
  const std::string node = scene::describe(target.selector());
  if (aspect == "text" &&
      !any_entry([](const auto& entry) { return entry.kind == scene::NodeKind::Text; })) {
    problems_.add(origin, "{} is no text node", node);
  }
  if (const auto& text = target.first_entry().node->text;
      aspect == "text" && text && text->outlines) {
    // Its stored glyphs need no font, but a new text does.
    problems_.take(origin, resources_.fonts->find({.family = text->style.family}));
  }
  if (aspect == "meter" && !target.settings().meter_definition &&
      !any_entry([](const auto& entry) { return entry.meter.has_value(); })) {
    problems_.add(origin,
                  "{} has no meter data in the design; say how it moves, as in rotation = [-120, "
                  "120], arc = true, bar = true or vector = true",
                  node);
  }
}

void Binder::bind(const BindingSpec& binding, Scope& scope) {
  const auto target =
      problems_.take(binding.node.origin, scope.find(binding.node.path, binding.all));
  if (!target) {
    if (binding.signal) watchers_.read(nullptr, *binding.signal);  // It may be wrong too.
    return;
  }
  const Part part{*this, scope, **target, binding};
  if (binding.text) bind_text(part);
  if (binding.meter) bind_meter(part);
  if (binding.visible) bind_visible(part);
  if (binding.telltale) bind_telltale(part);
  if (binding.image) bind_image(part);
  if (binding.list) bind_list(part);
  if (!binding.replace.empty()) bind_replacement(part);
  for (const VariantSpec& variant : binding.variants) bind_variant(part, variant);
  for (const auto& [property, formula] : binding.numbers) bind_number(part, *property, formula);
  for (const auto& [property, choice] : binding.colors) bind_color(part, *property, choice);
  if (is_vital(binding) && &scope == &scopes_.front()) add_new(vital_nodes_, binding.node.path);
}

std::optional<BoundComponent> Binder::bind(const ComponentSpec& component, const Scope& outer,
                                           Watcher& reader) {
  const auto scope = problems_.take(component.origin, add_scope(component.name, &outer));
  if (!scope) return std::nullopt;
  (*scope)->on_change = [this, &reader] { watchers_.wake(reader); };
  (*scope)->key = std::to_string(scopes_.size());
  scene::Component bound{.name = component.name, .key = (*scope)->key};
  std::vector<Named<Choice>> variants;
  for (const auto& [property, spec] : component.variants) {
    const auto values = problems_.take(
        spec.origin, values_of_property(*resources_.document, component.name, property));
    if (values)
      variants.push_back({property, Choice(spec, {watchers_, problems_, reader}, *values)});
  }
  for (const BindingSpec& binding : component.bindings) bind(binding, **scope);
  const auto read = [&](const std::optional<Formula>& formula, signals::ValueType type) {
    return formula ? &watchers_.read(&reader, *formula, {type}) : nullptr;
  };
  return BoundComponent(**scope, std::move(bound), std::move(variants),
                        read(component.when, signals::ValueType::Boolean),
                        read(component.order, signals::ValueType::Number));
}

std::vector<const NodeName*> Binder::apply_design_lists(Scope& scope) const {
  std::vector<const NodeName*> unmatched;
  const auto apply = [&](const std::vector<NodeName>& names, const std::string& aspect) {
    for (const NodeName& name : names) {
      if (scope.catalog().find(name.path).empty()) {
        unmatched.push_back(&name);
        continue;
      }
      Target& target = **scope.find(name.path, true);
      std::ignore = scope.claim(target, aspect, name.origin);
      if (aspect == "hidden") target.count_reason(scene::Visibility::Gone, 1);
    }
  };
  apply(app_.design.static_nodes, "static");
  apply(app_.design.hidden_nodes, "hidden");
  apply(app_.design.placeholder_nodes, "placeholder");
  return unmatched;
}

Findings Binder::finish(bool thorough) {
  Findings findings;
  std::map<const NodeName*, std::size_t> misses;
  for (Scope& scope : scopes_) {
    for (const NodeName* name : apply_design_lists(scope)) {
      if (++misses[name] < scopes_.size()) continue;
      problems_.take(name->origin, scopes_.front().find(name->path, true));
    }
    blank_placeholders(scope);
    examine_nodes(scope, thorough, findings);
  }
  return findings;
}

}  // namespace steadylight::app
