#include <algorithm>

#include "design/figma/json.h"
#include "design/figma/layer.h"
#include "design/readers.h"
#include "design/reading.h"
#include "design/rest/types.h"

namespace steadylight::design {
namespace rest {
namespace {

using figma::Element;
using figma::Value;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

/// A layer stays as simdjson has it until its view is decoded.
struct File {
  std::shared_ptr<const simdjson::dom::document> json;
  figma::Components components;
};

/// What is needed of a layer to list it.
struct Outline {
  figma::Place place;
  std::optional<simdjson::dom::array> children;
  bool sets_modes = false;
};

[[noreturn]] void reject_layer(std::string_view name, std::string_view id, std::string_view cause) {
  reject("the layer '{}' ({}): {}", name, id, cause);
}

Outline outline_of(Element layer, const figma::Place& parent) {
  simdjson::dom::object members;
  if (layer.get(members)) reject_layer(parent.name, parent.id, "each child must be an object");
  Outline outline;
  std::string_view wrong;
  for (const auto [key, value] : members) {
    const bool is_wrong =
        (key == "type" && value.get(outline.place.type)) ||
        (key == "id" && value.get(outline.place.id)) ||
        (key == "name" && value.get(outline.place.name)) ||
        (key == "children" && !value.is_null() && value.get(outline.children.emplace()));
    if (is_wrong) wrong = key;
    outline.sets_modes |= key == "explicitVariableModes";
  }
  if (wrong.empty()) return outline;
  reject_layer(outline.place.name, outline.place.id,
               fmt::format("'{}' must be a {}", wrong, wrong == "children" ? "list" : "string"));
}

Value without_member(Element object, std::string_view name) {
  Value value;
  figma::copy_element(object, value, name);
  return value;
}

/// An instance that is being built, and those about it.
struct Instances {
  const Value& innermost;
  const Instances* outer = nullptr;
};

/// A layer follows the variable of the component property that sets its text or visibility.
void follow_properties(const Value& layer, const Instances* instances, Node& node) {
  for (const Value& reference : layer["componentPropertyReferences"].items) {
    for (const Instances* at = instances; at; at = at->outer) {
      const Value& property = at->innermost["componentProperties"][reference.text];
      if (!property) continue;
      const std::string variable = figma::bound_id(property["boundVariables"]["value"]);
      if (variable.empty()) break;
      if (reference.key == "visible") node.visible.variable = variable;
      if (reference.key == "characters" && node.text) node.text->content.variable = variable;
      break;
    }
  }
}

struct TreeBuilder {
  const figma::Components& components;
  NodeBudget budget;

  Node build(Element source, const Value& parent, const Instances* instances, int depth) {
    budget.admit(depth);
    const Value layer = without_member(source, "children");
    if (const auto mistake = find_wrong_type(layer)) {
      reject_layer(layer["name"].text, layer["id"].text, *mistake);
    }
    const std::string_view type = layer["type"].text;
    const Instances with_this{layer, instances};
    std::vector<Node> children;
    if (simdjson::dom::array list; figma::draws_children(type) && !source["children"].get(list)) {
      children.reserve(std::min<std::size_t>(list.size(), kMaxViewNodes));
      for (const Element child : list) {
        if (std::string_view kind; !child["type"].get(kind) && !figma::is_drawn(kind)) continue;
        children.push_back(
            build(child, layer, type == "INSTANCE" ? &with_this : instances, depth + 1));
      }
    }
    Node node = figma::build_node(layer, parent, std::move(children));
    follow_properties(layer, instances, node);
    if (type == "INSTANCE") node.component = components.find(layer["componentId"].text, layer);
    if (type == "COMPONENT") node.component = components.find(node.id);
    return node;
  }
};

/// `with_modes` are the ancestors that set modes, the nearest first.
void list_views(const std::shared_ptr<File>& file, Element layer, const figma::Place& parent,
                std::vector<Element> with_modes, std::vector<View>& views) {
  const Outline outline = outline_of(layer, parent);
  const auto decode = [file, layer, with_modes] {
    Node root = TreeBuilder{file->components}.build(layer, figma::kNull, nullptr, 0);
    for (const Element above : with_modes)
      figma::inherit_modes(without_member(above, "children"), root);
    return root;
  };
  const figma::Place place =
      figma::list_layer(outline.place, parent, decode, views, file->components);
  if (!outline.children) return;
  if (outline.sets_modes) with_modes.insert(with_modes.begin(), layer);
  for (const Element child : *outline.children) list_views(file, child, place, with_modes, views);
}

void check_types(const Value& object) {
  if (const auto mistake = find_wrong_type(object)) reject("{}", *mistake);
}

/// Takes a whole response of the files form, or one entry of the nodes form.
void read_part(const std::shared_ptr<File>& file, Element source, std::vector<View>& views) {
  const Value part = without_member(source, "document");
  check_types(part);
  std::map<std::string_view, std::string_view> set_names;
  for (const Value& set : part["componentSets"].items) set_names[set.key] = set["name"].text;
  for (const Value& component : part["components"].items) {
    const auto set = set_names.find(component["componentSetId"].text);
    if (set != set_names.end()) {
      file->components.add(component.key, component["name"].text, set->second);
    }
  }
  list_views(file, source["document"].value_unsafe(), {}, {}, views);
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

Contents read_response(std::shared_ptr<const simdjson::dom::document> json) {
  const auto file = std::make_shared<File>(File{std::move(json)});
  const Element response = file->json->root();
  Contents contents{.format = "rest"};
  if (std::string_view name; !response["name"].get(name)) contents.name = name;
  if (response["document"].is_object()) {
    read_part(file, response, contents.views);
  } else if (simdjson::dom::object nodes; !response["nodes"].get(nodes)) {
    for (const auto [id, part] : nodes) {
      if (!part["document"].is_object()) reject("Figma did not find the node {}", id);
      read_part(file, part, contents.views);
    }
  } else {
    reject_refusal(without_member(response, {}));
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
  check_types(response);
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
  SL_TRY_ASSIGN(auto parsed, figma::parse_document(rest::without_mark(json)));
  return attempt([&] { return rest::read_response(std::move(parsed)); });
}

Result<Variables> read_rest_variables(std::string_view json) {
  SL_TRY_ASSIGN(const figma::Json parsed, figma::parse_json(rest::without_mark(json)));
  return attempt([&] { return rest::read_variables(parsed.root); });
}

}  // namespace steadylight::design
