#include <algorithm>

#include "design/figma/layer.h"
#include "design/readers.h"
#include "design/reading.h"

namespace steadylight::design {
namespace rest {
namespace {

using figma::Value;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

struct File {
  figma::Json json;
  figma::Components components;
};

/// A number in quotes, as an edit by hand leaves it, would silently read as 0.
void check_numbers(const Value& layer, const Value& value) {
  constexpr std::string_view kNumbers[] = {"r",
                                           "g",
                                           "b",
                                           "a",
                                           "x",
                                           "y",
                                           "width",
                                           "height",
                                           "opacity",
                                           "fontSize",
                                           "fontWeight",
                                           "strokeWeight",
                                           "cornerRadius",
                                           "itemSpacing",
                                           "radius",
                                           "position"};
  constexpr std::string_view kHolders[] = {"fills",
                                           "strokes",
                                           "effects",
                                           "gradientStops",
                                           "color",
                                           "offset",
                                           "size",
                                           "absoluteBoundingBox",
                                           "relativeTransform",
                                           "style"};
  const auto is_in = [](const auto& keys, std::string_view key) {
    return std::ranges::find(keys, key) != std::end(keys);
  };
  const bool is_array = value.kind == Value::Kind::Array;
  for (const Value& member : value.items) {
    const bool is_text = member.kind == Value::Kind::Text;
    if ((is_text && ((is_array && value.key.empty()) || is_in(kNumbers, member.key))) ||
        (!member && value.key == "color")) {
      reject("the layer '{}' ({}): {} must be a number", layer["name"].text, layer["id"].text,
             is_array ? "each item of its transform" : fmt::format("'{}'", member.key));
    }
    if (is_array || is_in(kHolders, member.key)) check_numbers(layer, member);
  }
}

Node build_tree(const File& file, const Value& layer, const Value& parent, int depth,
                NodeBudget& budget) {
  budget.admit(depth);
  check_numbers(layer, layer);
  const std::string_view type = layer["type"].text;
  std::vector<Node> children;
  if (figma::draws_children(type)) {
    children.reserve(std::min<std::size_t>(layer["children"].items.size(), kMaxViewNodes));
    for (const Value& child : layer["children"].items) {
      if (!figma::is_drawn(child["type"].text)) continue;
      children.push_back(build_tree(file, child, layer, depth + 1, budget));
    }
  }
  Node node = figma::build_node(layer, parent, std::move(children));
  if (type == "INSTANCE") node.component = file.components.find(layer["componentId"].text);
  if (type == "COMPONENT") node.component = file.components.find(node.id);
  return node;
}

void list_views(const std::shared_ptr<File>& file, const Value& layer, const figma::Place& parent,
                std::vector<View>& views) {
  const auto decode = [file, &layer] {
    NodeBudget budget;
    return build_tree(*file, layer, figma::kNull, 0, budget);
  };
  const figma::Place place =
      figma::list_layer({layer["type"].text, layer["id"].text, layer["name"].text}, parent, decode,
                        views, file->components);
  for (const Value& child : layer["children"].items) list_views(file, child, place, views);
}

/// Takes a whole response of the files form, or one entry of the nodes form.
void read_part(const std::shared_ptr<File>& file, const Value& part, std::vector<View>& views) {
  std::map<std::string_view, std::string_view> set_names;
  for (const Value& set : part["componentSets"].items) set_names[set.key] = set["name"].text;
  for (const Value& component : part["components"].items) {
    const auto set = set_names.find(component["componentSetId"].text);
    if (set != set_names.end()) {
      file->components.add(component.key, component["name"].text, set->second);
    }
  }
  list_views(file, part["document"], {}, views);
  for (const Value& component : part["components"].items) {
    file->components.add(component.key, component["name"].text, "");
  }
}

void reject_refusal(const Value& response) {
  const std::string_view reason = response[response["err"] ? "err" : "message"].text;
  if (response["status"].number() >= 400) {
    reject("this is Figma's refusal of a request: {} {}", response["status"].number(), reason);
  }
}

Contents read_response(figma::Json json) {
  const auto file = std::make_shared<File>(File{std::move(json)});
  const Value& response = file->json.root;
  reject_refusal(response);
  Contents contents{.format = "rest", .name = std::string(response["name"].text)};
  if (response["document"]) {
    read_part(file, response, contents.views);
  } else if (response["nodes"].kind == Value::Kind::Object) {
    for (const Value& part : response["nodes"].items) {
      if (!part["document"]) reject("Figma did not find the node {}", part.key);
      read_part(file, part, contents.views);
    }
  } else {
    reject("this JSON is not from Figma's REST API: it has neither 'document' nor 'nodes'");
  }
  return contents;
}

VariableValue read_variable_value(const Value& value) {
  if (value.kind == Value::Kind::Boolean) return value.flag();
  if (value.kind == Value::Kind::Text) return std::string(value.text);
  if (value["id"]) return Alias{std::string(value["id"].text)};
  if (value["r"]) return figma::read_color(value);
  return value.number();
}

Variables read_variables(const Value& response) {
  reject_refusal(response);
  const Value& meta = response["meta"];
  if (!meta["variables"]) reject("this JSON holds no variables: it lacks 'meta.variables'");
  Variables all;
  for (const Value& source : meta["variableCollections"].items) {
    Collection& collection = all.collections[std::string(source.key)];
    collection.name = source["name"].text;
    collection.default_mode = source["defaultModeId"].text;
    for (const Value& mode : source["modes"].items) {
      collection.modes.emplace(mode["name"].text, mode["modeId"].text);
    }
  }
  for (const Value& source : meta["variables"].items) {
    Variable& variable = all.variables[std::string(source.key)];
    variable.name = source["name"].text;
    variable.collection = source["variableCollectionId"].text;
    for (const Value& value : source["valuesByMode"].items) {
      variable.values.emplace(value.key, read_variable_value(value));
    }
  }
  return all;
}

}  // namespace
}  // namespace rest

bool looks_like_json(std::string_view bytes) {
  const std::string_view text = rest::without_mark(bytes);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && text[first] == '{';
}

Result<Contents> read_rest(std::string_view json) {
  SL_TRY_ASSIGN(figma::Json parsed, figma::parse_json(rest::without_mark(json)));
  return attempt([&] { return rest::read_response(std::move(parsed)); });
}

Result<Variables> read_rest_variables(std::string_view json) {
  SL_TRY_ASSIGN(const figma::Json parsed, figma::parse_json(rest::without_mark(json)));
  return attempt([&] { return rest::read_variables(parsed.root); });
}

}  // namespace steadylight::design
