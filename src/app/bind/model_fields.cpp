#include "app/bind/model_fields.h"

#include <algorithm>

#include "app/bind/text_format.h"

namespace steadylight::app {
namespace {

std::vector<std::string> aspects_of(const scene::NodeSettings& settings) {
  std::vector<std::string> aspects;
  if (settings.text) aspects.emplace_back("text");
  if (settings.meter) aspects.emplace_back("meter");
  if (settings.visibility) aspects.emplace_back("visible");
  if (!settings.variant.empty()) aspects.emplace_back("variant");
  if (settings.children || !settings.replacement.empty()) aspects.emplace_back("content");
  return aspects;
}

/// Checks the component's names, and blanks the placeholders that it leaves unset.
Result<> complete_component(scene::Component& component, Binder& binder, const Scope& outer) {
  SL_TRY_ASSIGN(const scene::Catalog* catalog, binder.catalog_of(component.name));
  Scope scope(*catalog, &outer);
  for (auto& [selector, settings] : component.customizations.nodes) {
    SL_TRY_ASSIGN(Target * target, scope.find(selector, true));
    for (const std::string& aspect : aspects_of(settings))
      std::ignore = scope.claim(*target, aspect, "");
    for (auto* inner : {&settings.replacement, settings.children ? &*settings.children : nullptr}) {
      if (!inner) continue;
      for (scene::Component& item : *inner) SL_TRY(complete_component(item, binder, scope));
    }
    target->change() = settings;
  }
  binder.apply_design_lists(scope);
  blank_placeholders(scope);
  scope.flush(component.customizations);
  return {};
}

struct FieldBinder {
  Binder& binder;
  Scope& scope;
  Target& target;
  const std::string& place;

  /// Claims `aspect`. `copy(target, veto)` cannot fail.
  template <typename Copy>
  FieldCopier plain(const std::string& aspect, const Copy& copy,
                    scene::Visibility look = scene::Visibility::Dark) const {
    binder.claim(scope, target, aspect, place);
    return [copy, &node = target, veto = Veto(target, look)]() mutable -> Result<> {
      copy(node, veto);
      return {};
    };
  }

  FieldCopier operator()(const Text* field) const {
    return plain("text", [field](Target& node, Veto&) {
      const std::string_view text = field->text ? *field->text : kDashes;
      if (node.settings().text != text) node.change().text = text;
    });
  }

  FieldCopier operator()(const Meter* field) const {
    target.change().meter_definition = field->definition;
    return plain("meter",
                 [field](Target& node, Veto&) { node.change().meter.emplace(field->percent); });
  }

  FieldCopier operator()(const Visible* field) const {
    target.take_over_visibility();
    return plain(
        "visible", [field](Target&, Veto& veto) { veto.set(!field->shown); },
        is_telltale_name(target.first_entry().name) ? scene::Visibility::Dark
                                                    : scene::Visibility::Gone);
  }

  FieldCopier operator()(const Variant* field) const {
    const auto property = binder.problems().take(place, variant_property(target, field->property));
    if (!property) return {};
    return plain("variant " + property->name, [field, known = *property](Target& node, Veto& veto) {
      const bool exists = std::ranges::find(known.value, field->value) != known.value.end();
      veto.set(!exists);
      if (exists) node.change().variant[known.name] = *field->value;
    });
  }

  FieldCopier operator()(const Style* field) const {
    return plain("color", [field](Target& node, Veto&) { node.change().style = field->overrides; });
  }

  FieldCopier operator()(const Placement* field) const {
    return plain("rotate",
                 [field](Target& node, Veto&) { node.change().transform = field->transform; });
  }

  FieldCopier operator()(const Image* field) const {
    return plain("image", [field](Target& node, Veto& veto) {
      veto.set(!field->source);
      if (field->source) node.change().image = field->source;
    });
  }

  FieldCopier operator()(const List* field) const {
    binder.claim(scope, target, "content", place);
    return [*this, field, last = std::optional<List>()]() mutable -> Result<> {
      if (!last || last->items != field->items) {
        auto& children = target.change().children.emplace(field->items);
        for (scene::Component& item : children) SL_TRY(complete_component(item, binder, scope));
        last = *field;
      }
      const std::array<float, 2> scroll{0, field->scroll};
      if (target.settings().scroll != scroll) target.change().scroll = scroll;
      return {};
    };
  }

  FieldCopier operator()(const Slot* field) const {
    binder.claim(scope, target, "content", place);
    return [*this, field, last = Slot(), veto = Veto(target)]() mutable -> Result<> {
      veto.set(!field->component);
      if (!field->component || last.component == field->component) return {};
      last = *field;
      target.change().replacement = {*field->component};
      return complete_component(target.change().replacement.front(), binder, scope);
    };
  }
};

}  // namespace

std::vector<FieldCopier> bind_model_fields(const Definition& definition, Binder& binder,
                                           Scope& root) {
  std::vector<FieldCopier> copiers;
  for (const auto& [place, nodes, field] : definition.fields) {
    const auto target = binder.problems().take(place, root.find(nodes.path, nodes.all));
    if (target) copiers.push_back(std::visit(FieldBinder{binder, root, **target, place}, field));
  }
  return copiers;
}

}  // namespace steadylight::app
