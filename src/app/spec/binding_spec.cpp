#include "app/spec/binding_spec.h"

#include <algorithm>
#include <chrono>

#include "design/node.h"

namespace steadylight::app {
namespace {

using Kind = TomlValue::Kind;
using scene::NodeSettings;
using scene::NodeTransform;
using scene::StyleOverrides;

template <std::optional<float> StyleOverrides::* member>
void set_style(NodeSettings& node, std::optional<float> value) {
  node.style.*member = value;
}

template <float NodeTransform::*... members>
void set_transform(NodeSettings& node, std::optional<float> value) {
  NodeTransform transform = node.transform.value_or(NodeTransform{});
  ((transform.*members = value.value_or(NodeTransform{}.*members)), ...);
  node.transform = transform;
}

template <std::size_t axis>
void set_scroll(NodeSettings& node, std::optional<float> value) {
  std::array<float, 2> offset = node.scroll.value_or(std::array<float, 2>{});
  offset[axis] = value.value_or(0);
  node.scroll = offset;
}

constexpr std::array<NumberProperty, 17> kNumberProperties{{
    {"opacity", true, set_style<&StyleOverrides::opacity>},
    {"width", true, set_style<&StyleOverrides::width>},
    {"height", true, set_style<&StyleOverrides::height>},
    {"rotate", true, set_transform<&NodeTransform::rotation>},
    {"move_x", true, set_transform<&NodeTransform::translate_x>},
    {"move_y", true, set_transform<&NodeTransform::translate_y>},
    {"tilt_x", true, set_transform<&NodeTransform::tilt_x>},
    {"tilt_y", true, set_transform<&NodeTransform::tilt_y>},
    {"perspective", false, set_transform<&NodeTransform::perspective>},
    {"scale", false, set_transform<&NodeTransform::scale_x, &NodeTransform::scale_y>},
    {"stroke_width", false, set_style<&StyleOverrides::stroke_width>},
    {"corner_radius", false, set_style<&StyleOverrides::corner_radius>},
    {"font_size", false, set_style<&StyleOverrides::font_size>},
    {"font_weight", false, set_style<&StyleOverrides::font_weight>},
    {"blur", false, set_style<&StyleOverrides::blur>},
    {"scroll_x", false, set_scroll<0>},
    {"scroll", false, set_scroll<1>},
}};

constexpr std::array<ColorProperty, 3> kColorProperties{{
    {"color", &StyleOverrides::fill},
    {"stroke_color", &StyleOverrides::stroke},
    {"text_color", &StyleOverrides::text_color},
}};

void read_choice_keys(TomlSection& section, ChoiceSpec& choice) {
  choice.origin = section.origin();
  section.read("by", choice.by);
  section.read("map", choice.map);
  section.read("otherwise", choice.otherwise);
  section.read("no_data", choice.no_data);
}

/// `true`, a pair of angles, or a table.
void read_meter_definition(const TomlInput& input, scene::MeterDefinition& definition) {
  if (input.value.kind == Kind::Boolean) return;
  if (input.value.kind == Kind::List) return read_toml(input, definition.angles);
  if (input.value.kind == Kind::Text) {
    definition.vertical = input.one_of({"horizontal", "vertical"}) == 1;
    return;
  }
  if (!input.expect(Kind::Table)) return;
  TomlSection section(input);
  std::array<float, 2> angles{};
  const bool has_start = section.read("start", angles[0]);
  if (section.read("end", angles[1])) {
    definition.angles = angles;
  } else if (has_start) {
    section.report_missing("end");
  }
  section.read("pivot", definition.pivot);
  section.read("vertical", definition.vertical);
  section.read("step", definition.step);
  section.read("corner_radius", definition.corner_radius);
}

void read_meter_scale(TomlSection& section, MeterSpec& meter) {
  double least = 0;
  double most = 100;
  const bool has_min = section.read("min", least);
  const bool has_max = section.read("max", most);
  if (!section.read("scale", meter.scale)) {
    meter.scale = {{least, 0}, {most, 100}};
    if (least > most) std::swap(meter.scale[0], meter.scale[1]);
  } else if (has_min || has_max) {
    section.problems().add(meter.origin, "a meter has either 'scale', or 'min' and 'max'");
  }
  const auto falls = [](const auto& a, const auto& b) { return a[0] >= b[0]; };
  if (meter.scale.size() < 2 ||
      std::ranges::adjacent_find(meter.scale, falls) != meter.scale.end()) {
    section.problems().add(meter.origin,
                           "a meter needs a 'min' that differs from its 'max', or a 'scale' of at "
                           "least two [value, percent] pairs with rising values");
  }
}

void read_rounding(const TomlInput& input, Rounding& target) {
  if (input.value.kind == Kind::Table) {
    TomlSection section(input);
    section.require("step", target.step);
    target.mode = section.read_word<Rounding::Mode>("mode", {"nearest", "down", "up"})
                      .value_or(Rounding::Mode::Nearest);
  } else {
    read_toml(input, target.step);
  }
  if (target.step <= 0) input.problems.add(input.value.origin, "'round' needs a step above 0");
}

void read_telltale(TomlSection& section, BindingSpec& binding) {
  using guard::TelltaleKind;
  auto kind = section.read_word<TelltaleKind>("telltale", {"warning", "indicator"});
  guard::TelltaleRule rule;
  bool needs_kind = section.read("blink_ms", rule.blink_period);
  if (section.read("blink_when", rule.blink_when)) {
    if (!needs_kind) rule.blink_period = std::chrono::milliseconds(700);
    needs_kind = true;
  }
  needs_kind |= section.read("bulb_check", rule.bulb_check);
  needs_kind |= section.read("monitor", rule.monitor);
  const bool named_so = !binding.node.path.empty() && is_telltale_name(binding.node.path.back());
  if (!kind && (needs_kind || (named_so && binding.visible))) kind = TelltaleKind::Indicator;
  if (!kind) return;
  const auto& condition = binding.visible ? binding.visible : binding.signal;
  if (!condition) return section.report_missing("visible");
  rule.kind = *kind;
  rule.lit = condition->text;
  binding.telltale = rule;
  binding.visible.reset();
}

void read_components(TomlSection& section, BindingSpec& binding) {
  std::string shared_name;
  section.read("template", shared_name);
  section.read("list", binding.list);
  section.read("replace", binding.replace);
  const auto complete = [&](ComponentSpec& component) {
    if (component.name.empty()) component.name = shared_name;
    if (!component.name.empty()) return;
    section.problems().add(component.origin,
                           "name its 'component', or give the binding a 'template'");
  };
  if (binding.list) std::ranges::for_each(*binding.list, complete);
  std::ranges::for_each(binding.replace, complete);
}

bool sets_anything(const BindingSpec& binding) {
  return binding.role || binding.text || binding.meter || !binding.variants.empty() ||
         binding.visible || binding.telltale || binding.image || !binding.numbers.empty() ||
         !binding.colors.empty() || binding.list || !binding.replace.empty();
}

}  // namespace

bool is_telltale_name(std::string_view name) {
  if (name.starts_with('#') || name.starts_with('$')) name.remove_prefix(1);
  return !name.starts_with('#') && !name.starts_with('$') && design::is_placeholder(name);
}

void read_toml(const TomlInput& input, Formula& target) {
  target = {input.value.origin, input.value.text};
  if (input.value.kind != Kind::Number && input.value.kind != Kind::Boolean) {
    input.expect(Kind::Text);
  }
}

void read_toml(const TomlInput& input, NodeName& target) {
  target.origin = input.value.origin;
  read_toml(input, target.path);
  if (target.path.empty()) input.problems.add(target.origin, "a node needs a name");
}

void read_toml(const TomlInput& input, ChoiceSpec& target) {
  if (input.value.kind == Kind::Table) {
    TomlSection section(input);
    return read_choice_keys(section, target);
  }
  target = {.origin = input.value.origin, .constant = input.value.text};
  if (input.value.kind != Kind::Number) input.expect(Kind::Text);
}

void read_toml(const TomlInput& input, VariantSpec& target) {
  if (input.value.kind != Kind::Table) return read_toml(input, target.value);
  TomlSection section(input);
  section.read("property", target.property);
  read_choice_keys(section, target.value);
}

void describe(TomlSection& section, MeterSpec& meter) {
  meter.origin = section.origin();
  read_meter_scale(section, meter);
  section.read("smooth_ms", meter.smoothing);
  int kind = 0;
  for (const char* key : {"rotation", "arc", "bar", "marker", "vector"}) {
    const auto found = section.find(key);
    if (found && found->value.text != "false") {
      if (meter.definition) section.problems().add(meter.origin, "a meter can be of one kind only");
      meter.definition = {.kind = static_cast<scene::MeterKind>(kind)};
      read_meter_definition(*found, *meter.definition);
    }
    ++kind;
  }
}

void read_component_keys(TomlSection& section, ComponentSpec& component) {
  component.origin = section.origin();
  section.read("when", component.when);
  section.read("variants", component.variants);
  section.read("bind", component.bindings);
}

void describe(TomlSection& section, ComponentSpec& component) {
  section.read("component", component.name);
  section.read("order", component.order);
  read_component_keys(section, component);
}

void describe(TomlSection& section, BindingSpec& binding) {
  section.require("node", binding.node);
  section.read("all", binding.all);
  binding.role = section.read_word<Role>("role", {"speed", "gear"});
  section.read("signal", binding.signal);
  section.read("unit", binding.unit);
  section.read("text", binding.text);
  if (const auto found = section.find("round")) read_rounding(*found, binding.rounding);
  section.read("meter", binding.meter);
  section.read("variant", binding.variants);
  section.read("visible", binding.visible);
  section.read("image", binding.image);
  for (const NumberProperty& property : kNumberProperties) {
    if (Formula value; section.read(property.key, value)) {
      binding.numbers.emplace_back(&property, value);
    }
  }
  for (const ColorProperty& property : kColorProperties) {
    if (ChoiceSpec value; section.read(property.key, value)) {
      binding.colors.emplace_back(&property, value);
    }
  }
  read_telltale(section, binding);
  read_components(section, binding);
  if (binding.meter && !binding.signal) section.report_missing("signal");
  if (!sets_anything(binding)) {
    section.problems().add(section.origin(),
                           "the binding sets nothing; add 'text', 'meter', 'variant' or 'visible'");
  }
}

}  // namespace steadylight::app
