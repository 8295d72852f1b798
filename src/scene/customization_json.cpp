#include "scene/customization_json.h"

#include <simdjson.h>

#include <cmath>
#include <functional>

#include "base/file.h"
#include "base/json_syntax.h"
#include "base/nearest_name.h"

namespace steadylight::scene {
namespace {

using Json = simdjson::dom::element;

constexpr double kLargestNumber = 1e6;
constexpr std::size_t kMaxJsonDepth = 128;

struct Key {
  std::string_view name;
  std::function<Result<>(Json)> read;
};

Result<> read_value(Json json, Component& out);
Result<> read_value(Json json, NodeSettings& out);

Result<> read_value(Json json, std::string& out) {
  if (!json.is_string()) return fail("expected a string");
  out = json.get_string().value_unsafe();
  return {};
}

Result<> read_value(Json json, bool& out) {
  if (json.get(out)) return fail("expected true or false");
  return {};
}

Result<> read_value(Json json, float& out) {
  double number = 0;
  if (json.get(number)) return fail("expected a number");
  if (std::abs(number) > kLargestNumber) return fail("{} is beyond {}", number, kLargestNumber);
  out = static_cast<float>(number);
  return {};
}

Result<> read_value(Json json, Color& out) {
  if (!json.is_string()) return fail("expected a colour such as \"#ff8000\"");
  SL_TRY_ASSIGN(out, parse_color(json.get_string().value_unsafe()));
  return {};
}

Result<> read_value(Json json, std::array<float, 2>& out) {
  simdjson::dom::array pair;
  if (json.get(pair) || pair.size() != 2) return fail("expected a list of two numbers");
  SL_TRY(read_value(pair.at(0).value_unsafe(), out[0]));
  return read_value(pair.at(1).value_unsafe(), out[1]);
}

Result<> read_value(Json json, VariableValue& out) {
  if (json.is_number()) return read_value(json, out.emplace<float>());
  if (json.is_bool()) return read_value(json, out.emplace<bool>());
  if (!json.is_string()) return fail("expected a number, a colour, a text, true or false");
  const std::string_view text = json.get_string().value_unsafe();
  const auto color = parse_color(text);
  out = color && text.starts_with('#') ? VariableValue(*color) : VariableValue(std::string(text));
  return {};
}

Result<> read_value(Json json, ImageSource& out) {
  return read_value(json, out.emplace<std::string>());
}

Result<> read_value(Json json, MeterKind& out) {
  const std::vector<std::string> names{"rotation", "arc", "bar", "marker", "vector"};
  std::string name;
  SL_TRY(read_value(json, name));
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end())
    return fail("unknown kind '{}'{}", name, nearest_name_hint(name, names));
  out = static_cast<MeterKind>(found - names.begin());
  return {};
}

Result<> read_value(Json json, std::vector<Component>& out) {
  simdjson::dom::array items;
  if (json.get(items)) return fail("expected a list of components");
  for (const Json item : items) {
    if (auto read = read_value(item, out.emplace_back()); !read) {
      return fail("item {}: {}", out.size(), read.error().message);
    }
  }
  return {};
}

Result<> read_members(Json json, const std::function<Result<>(std::string_view, Json)>& member) {
  simdjson::dom::object object;
  if (json.get(object)) return fail("expected an object");
  for (const auto [name, value] : object) {
    if (auto read = member(name, value); !read)
      return fail("\"{}\": {}", name, read.error().message);
  }
  return {};
}

template <typename Value>
Result<> read_value(Json json, ByName<Value>& out) {
  return read_members(json, [&](std::string_view name, Json value) {
    return read_value(value, out[std::string(name)]);
  });
}

Result<> read_value(Json json, std::map<Selector, NodeSettings>& out) {
  return read_members(json, [&](std::string_view name, Json value) {
    return read_value(value, out[Selector{std::string(name)}]);
  });
}

Result<> read_value(Json json, MeterDefinition& out);
Result<> read_value(Json json, NodeTransform& out);

template <typename Value>
Result<> read_value(Json json, std::optional<Value>& out) {
  return read_value(json, out.emplace());
}

template <typename Value>
Key key(std::string_view name, Value& out) {
  return {name, [&out](Json json) { return read_value(json, out); }};
}

Result<> read_keys(Json json, std::initializer_list<Key> keys) {
  return read_members(json, [&](std::string_view name, Json value) -> Result<> {
    std::vector<std::string> names;
    for (const Key& known : keys) {
      if (known.name == name) return known.read(value);
    }
    for (const Key& known : keys) names.emplace_back(known.name);
    return fail("unknown key{}", nearest_name_hint(name, names));
  });
}

Result<> read_value(Json json, MeterDefinition& out) {
  return read_keys(json, {key("kind", out.kind), key("angles", out.angles), key("pivot", out.pivot),
                          key("vertical", out.vertical), key("step", out.step),
                          key("corner_radius", out.corner_radius)});
}

Result<> read_value(Json json, NodeTransform& out) {
  return read_keys(json, {key("scale_x", out.scale_x), key("scale_y", out.scale_y),
                          key("rotation", out.rotation), key("tilt_x", out.tilt_x),
                          key("tilt_y", out.tilt_y), key("perspective", out.perspective),
                          key("translate_x", out.translate_x), key("translate_y", out.translate_y),
                          key("pivot_x", out.pivot_x), key("pivot_y", out.pivot_y)});
}

Result<> read_value(Json json, NodeSettings& out) {
  const auto meter = [&](Json value) {
    MeterValue& reading = out.meter.emplace();
    return value.is_null() ? Result<>() : read_value(value, reading);
  };
  const auto replace = [&](Json value) {
    out.replacement.assign(1, {});
    return read_value(value, out.replacement.front());
  };
  std::optional<bool> visible;
  std::optional<bool> dark;
  StyleOverrides& style = out.style;
  SL_TRY(read_keys(json, {key("text", out.text),
                          key("visible", visible),
                          key("dark", dark),
                          Key{"meter", meter},
                          key("meter_definition", out.meter_definition),
                          key("fill", style.fill),
                          key("stroke", style.stroke),
                          key("text_color", style.text_color),
                          key("opacity", style.opacity),
                          key("stroke_width", style.stroke_width),
                          key("corner_radius", style.corner_radius),
                          key("font_size", style.font_size),
                          key("font_weight", style.font_weight),
                          key("blur", style.blur),
                          key("width", style.width),
                          key("height", style.height),
                          key("image", out.image),
                          key("transform", out.transform),
                          key("scroll", out.scroll),
                          key("variant", out.variant),
                          Key{"replace", replace},
                          key("children", out.children)}));
  if (visible || dark) out.visibility = dark.value_or(false) ? Visibility::Dark : Visibility::Shown;
  if (visible == false) out.visibility = Visibility::Gone;
  return {};
}

Result<> read_scope(Json json, Customizations& out, Component* component) {
  const Key nodes = key("nodes", out.nodes);
  const Key variants = key("variants", out.variants);
  const Key collection = key("collection", out.collection);
  const Key modes = key("modes", out.modes);
  const Key variables = key("variables", out.variables);
  if (!component) return read_keys(json, {nodes, variants, collection, modes, variables});
  return read_keys(json, {nodes, variants, collection, modes, variables,
                          key("component", component->name), key("key", component->key)});
}

Result<> read_value(Json json, Component& out) {
  SL_TRY(read_scope(json, out.customizations, &out));
  if (out.name.empty()) return fail("the key \"component\" is missing");
  return {};
}

}  // namespace

Result<Customizations> parse_customizations(std::string_view json) {
  if (json.starts_with("\xEF\xBB\xBF")) json.remove_prefix(3);
  simdjson::dom::parser parser;
  Json root;
  simdjson::error_code error = parser.allocate(json.size(), kMaxJsonDepth);
  if (!error) error = parser.parse(json.data(), json.size()).get(root);
  if (error) {
    return fail("not valid JSON: {}",
                find_json_mistake(json).value_or(simdjson::error_message(error)));
  }
  Customizations customizations;
  SL_TRY(read_scope(root, customizations, nullptr));
  return customizations;
}

Result<Customizations> read_customizations(const std::string& path) {
  SL_TRY_ASSIGN(const std::string text, read_file(path, kMaxCustomizationBytes));
  auto parsed = parse_customizations(text);
  if (!parsed) return fail("{}: {}", path, parsed.error().message);
  return parsed;
}

}  // namespace steadylight::scene
