#include "design/fig/expand.h"

#include <algorithm>
#include <forward_list>
#include <map>

#include "design/fig/translate.h"
#include "design/reading.h"

namespace steadylight::design::fig {
namespace {

/// Counts what a tree expands to, so that a circle or a bomb is refused before any of it is built.
class Census {
 public:
  explicit Census(const Canvas& canvas) : canvas_(canvas) {}

  int count(const Record& record) {
    if (record.children.empty() && record.type != "INSTANCE") return 1;
    if (const auto known = counts_.find(&record); known != counts_.end()) return known->second;
    if (std::find(open_.begin(), open_.end(), &record) != open_.end()) {
      reject("component '{}' holds an instance of itself, through '{}'", record.name,
             open_.back()->name);
    }
    // An instance and its component are two steps here, and one layer.
    NodeBudget::check(static_cast<int>(open_.size() / 2), 0);
    open_.push_back(&record);
    const Record* component = record.type == "INSTANCE" ? canvas_.find(record.symbol) : nullptr;
    int total = component ? count(*component) : 1;
    for (const Record* child : record.children) NodeBudget::check(0, total += count(*child));
    open_.pop_back();
    return counts_[&record] = total;
  }

 private:
  const Canvas& canvas_;
  std::vector<const Record*> open_;
  std::unordered_map<const Record*, int> counts_;
};

/// An instance that is being expanded.
struct Scope {
  const Scope* outer = nullptr;
  /// Its key among the layers of the outer instance's component.
  std::string_view key;
  /// As in the REST API: "I1:2;3:4".
  std::string id;
  /// By the scale tool, here or further out. Only the derived paths show that in radii and strokes.
  bool is_scaled = false;
  /// By the keys of nested instances and of the target, each with a ";" before it.
  std::multimap<std::string, const Value*> overrides;
  /// What Figma has worked out: sizes, paths and glyphs.
  std::multimap<std::string, const Value*> derived;
  /// By the id of the property's definition.
  std::map<std::string_view, const Value*> properties;
};

void index_by_path(const Value& parts, std::multimap<std::string, const Value*>& index) {
  for (const Value& part : parts.items) {
    std::string path;
    for (const Value& key : part["guidPath"]["guids"].items) path.append(";").append(key.text);
    index.emplace(std::move(path), &part);
  }
}

/// What the instances about a layer say of it, the outermost first.
void gather(const Scope* scope, const std::string& path,
            std::multimap<std::string, const Value*> Scope::* kind,
            std::vector<const Value*>& parts) {
  if (!scope) return;
  if (scope->outer) gather(scope->outer, fmt::format(";{}{}", scope->key, path), kind, parts);
  const auto [first, last] = (scope->*kind).equal_range(path);
  for (auto at = last; at != first;) parts.push_back((--at)->second);
}

std::string_view override_key(const Value& node) {
  const std::string_view key = node["overrideKey"].text;
  return key.empty() ? node["guid"].text : key;
}

/// Figma stores where the layers of an instance lie in its modes, but not the gaps and padding that
/// those modes give them.
void resolve_spacing(const Variables& variables, const Modes& modes, Value& layer) {
  for (const std::string_view name :
       {"itemSpacing", "counterAxisSpacing", "gridRowGap", "gridColumnGap", "paddingLeft",
        "paddingTop", "paddingRight", "paddingBottom"}) {
    const std::string id = figma::bound_id(layer["boundVariables"][name]);
    const float* value = id.empty() ? nullptr : std::get_if<float>(variables.find(id, modes));
    if (!value) continue;
    std::erase_if(layer.items, [&](const Value& member) { return member.key == name; });
    layer.add(name, Value::of_number(*value));
  }
}

class Expander {
 public:
  explicit Expander(Canvas& canvas) : canvas_(canvas), translator_{canvas, texts_} {}

  Node build_root(const Record& root) {
    // The listing of views has refused a file that nests too deep.
    std::vector<Value> ancestors;
    bool is_display_p3 = false;
    for (const Record* above = &root; above && above != &canvas_.document();) {
      above = canvas_.find(above->parent);
      if (!above) break;
      const Value& source = decoded(*above);
      is_display_p3 |= source["documentColorProfile"].text == "DISPLAY_P3";
      Value modes = translator_.modes({{&source}});
      for (const Value& mode : modes.items) modes_.emplace(mode.key, mode.text);
      ancestors.push_back(Value::object().add("explicitVariableModes", std::move(modes)));
    }
    Node node = build(root, figma::kNull, nullptr, 0);
    for (const Value& ancestor : ancestors) figma::inherit_modes(ancestor, node);
    if (is_display_p3) note_undrawn(node, "Display P3 colours (they are taken as sRGB)");
    return node;
  }

 private:
  Node build(const Record& record, const Value& parent, const Scope* scope, int depth) {
    budget_.admit(depth);
    // Only the layers of components are needed again.
    const Value once = scope ? Value() : canvas_.decode(record, texts_);
    const Value& own = scope ? decoded(record) : once;
    const std::string_view key = override_key(own);
    const Value assigned = scope ? assigned_fields(own, *scope) : Value();
    Pile pile;
    if (scope) {
      const std::string path = fmt::format(";{}", key);
      gather(scope, path, &Scope::derived, pile.parts);
      pile.parts.push_back(&assigned);
      gather(scope, path, &Scope::overrides, pile.parts);
    }

    const std::string id =
        scope ? fmt::format("{};{}", scope->id, record.id) : std::string(record.id);
    if (record.type == "INSTANCE") {
      Scope inner{.outer = scope, .key = key, .id = scope ? id : "I" + id};
      return build_instance(record, own, id, std::move(pile), parent, inner, depth);
    }
    pile.parts.push_back(&own);
    Node node = build_layer(record, id, pile, parent, record, scope, depth);
    if (record.type == "COMPONENT") node.component = canvas_.components.find(record.id);
    return node;
  }

  const Value& decoded(const Record& record) {
    const auto [entry, is_new] = decoded_.try_emplace(&record);
    if (is_new) entry->second = canvas_.decode(record, texts_);
    return entry->second;
  }

  /// Few layers make a bomb too, if each is large.
  void count_copied_bytes(const Record& record, const Value& layer) {
    constexpr std::size_t kMaxCopiedBytes = std::size_t{256} << 20;
    copied_bytes_ += record.bytes.size();
    for (const std::string_view paths : {"fillGeometry", "strokeGeometry"}) {
      for (const Value& path : layer[paths].items) copied_bytes_ += path["path"].text.size();
    }
    if (copied_bytes_ > kMaxCopiedBytes) reject("it expands to over {} bytes", kMaxCopiedBytes);
  }

  /// `holder` has the children.
  Node build_layer(const Record& record, std::string_view id, const Pile& plain,
                   const Value& parent, const Record& holder, const Scope* scope, int depth) {
    std::forward_list<Value> styles;
    const Pile pile = with_shared_styles(plain, styles);
    Value layer = translator_.layer(record, id, pile, parent);
    std::optional<Modes> outer_modes;
    for (const Value& mode : layer["explicitVariableModes"].items) {
      if (!outer_modes) outer_modes = modes_;
      modes_[std::string(mode.key)] = mode.text;
    }
    if (scope && layer["layoutMode"]) resolve_spacing(canvas_.variables, modes_, layer);
    if (scope && scope->is_scaled) layer.add("prefersStoredPaths", Value::of_flag(true));
    count_copied_bytes(record, layer);
    std::vector<Node> children;
    if (figma::draws_children(record.type)) {
      children.reserve(holder.children.size());
      for (const Record* child : holder.children) {
        if (figma::is_drawn(child->type))
          children.push_back(build(*child, layer, scope, depth + 1));
      }
    }
    if (outer_modes) modes_ = std::move(*outer_modes);
    Node node = figma::build_node(layer, parent, std::move(children));
    translator_.add_outlines(pile, node);
    return node;
  }

  /// `pile` holds what outer instances say of this one.
  Node build_instance(const Record& record, const Value& own, std::string_view id, Pile pile,
                      const Value& parent, Scope& inner, int depth) {
    const std::string_view chosen = pile["overriddenSymbolID"].text;
    const Record* component = canvas_.find(chosen.empty() ? record.symbol : chosen);
    const Value& master = component ? decoded(*component) : figma::kNull;
    index_by_path(own["symbolData"]["symbolOverrides"], inner.overrides);
    index_by_path(own["derivedSymbolData"], inner.derived);
    inner.is_scaled = own["symbolData"]["uniformScaleFactor"].number(1) != 1 ||
                      (inner.outer && inner.outer->is_scaled);

    // An instance's record repeats the looks of its component, which a swap makes obsolete.
    const bool is_swapped = component && component->id != record.symbol;
    gather(inner.outer, fmt::format(";{};{}", inner.key, override_key(master)), &Scope::overrides,
           pile.parts);
    const Value place = is_swapped ? place_fields(own) : Value();
    pile.parts.push_back(is_swapped ? &place : &own);
    const auto [first, last] =
        inner.overrides.equal_range(fmt::format(";{}", override_key(master)));
    for (auto at = first; at != last; ++at) pile.parts.push_back(at->second);
    const Value inherited = Value::object().add("pluginData", master["pluginData"]);
    pile.parts.push_back(is_swapped ? &master : &inherited);
    for (const Value* part : pile.parts) {
      for (const Value& assignment : (*part)["componentPropAssignments"].items) {
        inner.properties.emplace(assignment["defID"].text, &assignment);
      }
    }

    Node node =
        build_layer(record, id, pile, parent, component ? *component : record, &inner, depth);
    if (!component) note_undrawn(node, "an instance whose component is not in the file");
    if (component) {
      node.component = canvas_.components.find(component->id, translator_.variant_properties(pile));
    }
    return node;
  }

  static Value place_fields(const Value& instance) {
    Value place = Value::object();
    for (const std::string_view name :
         {"name", "size", "transform", "horizontalConstraint", "verticalConstraint", "mask",
          "stackChildPrimaryGrow", "stackChildAlignSelf", "stackPositioning", "gridColumnAnchor",
          "gridRowAnchor", "gridColumnSpan", "gridRowSpan", "gridChildHorizontalAlign",
          "gridChildVerticalAlign", "componentPropAssignments"}) {
      place.add(name, instance[name]);
    }
    return std::move(place).add("visible", Value::of_flag(instance["visible"].flag(true)));
  }

  /// The fields of `node` that follow properties of the instance about it.
  Value assigned_fields(const Value& node, const Scope& scope) const {
    Value fields = Value::object();
    Value variables = Value::array();
    const auto assign = [&](std::string_view field, std::string_view definition) {
      const auto found = scope.properties.find(definition);
      if (found == scope.properties.end()) return;
      const Value& older = (*found->second)["value"];
      const Value& newer = (*found->second)["varValue"]["value"];
      if (newer["alias"]) {
        variables.items.push_back(Value::object()
                                      .add("variableField", Value::of_text(field))
                                      .add("variableData", (*found->second)["varValue"]));
      }
      if (field == "VISIBLE") {
        fields.add("visible", older["boolValue"]).add("visible", newer["boolValue"]);
      } else if (field == "TEXT_DATA") {
        fields.add("textData", older["textValue"]).add("textData", newer["textDataValue"]);
      } else if (field == "OVERRIDDEN_SYMBOL_ID") {
        fields.add("overriddenSymbolID", older["guidValue"])
            .add("overriddenSymbolID", Value::of_text(canvas_.id_in(newer["symbolIdValue"])));
      }
    };
    for (const Value& reference : node["componentPropRefs"].items) {
      if (reference["isDeleted"].flag()) continue;
      assign(reference["componentPropNodeField"].text, reference["defID"].text);
    }
    for (const Value& entry : node["parameterConsumptionMap"]["entries"].items) {
      assign(entry["variableField"].text,
             entry["variableData"]["value"]["propRefValue"]["defId"].text);
    }
    if (variables.items.empty()) return fields;
    return std::move(fields).add("variableConsumptionMap",
                                 Value::object().add("entries", std::move(variables)));
  }

  /// An override may name a shared style and leave out its values. They go under that override.
  Pile with_shared_styles(const Pile& plain, std::forward_list<Value>& storage) {
    Pile pile;
    for (const Value* part : plain.parts) {
      pile.parts.push_back(part);
      Value values = Value::object();
      // Older files name a style in the second way.
      const auto style = [&](std::string_view newer, std::string_view older) -> const Value& {
        const Value& reference = (*part)[newer];
        const std::string_view id = reference ? canvas_.id_in(reference) : (*part)[older].text;
        const Record* found = id.empty() ? nullptr : canvas_.find(id);
        return found ? decoded(*found) : figma::kNull;
      };
      values.add("fillPaints", style("styleIdForFill", "inheritFillStyleID")["fillPaints"])
          .add("strokePaints",
               style("styleIdForStrokeFill", "inheritFillStyleIDForStroke")["fillPaints"])
          .add("effects", style("styleIdForEffect", "inheritEffectStyleID")["effects"]);
      if (const Value& text = style("styleIdForText", "inheritTextStyleID")) {
        for (const std::string_view name :
             {"fontName", "fontSize", "fontVariations", "lineHeight", "letterSpacing", "textCase",
              "textDecoration", "paragraphSpacing", "paragraphIndent", "leadingTrim",
              "parameterConsumptionMap", "variableConsumptionMap"}) {
          values.add(name, text[name]);
        }
      }
      if (!values.items.empty()) pile.parts.push_back(&storage.emplace_front(std::move(values)));
    }
    return pile;
  }

  Canvas& canvas_;
  Texts texts_;
  Translator translator_;
  NodeBudget budget_;
  /// Of the layer that is being built.
  Modes modes_;
  std::size_t copied_bytes_ = 0;
  std::unordered_map<const Record*, Value> decoded_;
};

}  // namespace

Node expand(Canvas& canvas, const Record& root) {
  Census(canvas).count(root);
  return Expander(canvas).build_root(root);
}

}  // namespace steadylight::design::fig
