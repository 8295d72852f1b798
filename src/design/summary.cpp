#include "design/summary.h"

#include <array>

#include "base/overloaded.h"

namespace steadylight::design {
namespace {

std::string_view kind_name(const Node& node) {
  if (node.text) return "text";
  if (node.meter) return "meter";
  if (node.component && !node.component->variant.empty()) return "variant";
  if (node.list) return "list";
  return node.children.empty() ? "shape" : "frame";
}

std::string_view kind_name(MeterKind kind) {
  constexpr std::array kNames{"rotation", "arc", "bar", "marker", "vector"};
  return kNames[static_cast<std::size_t>(kind)];
}

class Survey {
 public:
  explicit Survey(const Contents& contents) : contents_(contents) {}

  void add(const View& view, const Node& root) {
    if (view.set_name.empty() && !seen_roots_.contains(view.id)) {
      summary_.roots.push_back({view.name, view.id, root.designed_box.size()});
      seen_roots_.insert(view.id);
    }
    const std::string title = view.set_name.empty() ? view.name : view.set_name + ": " + view.name;
    for_each_node(root, [&](const Node& node) {
      if (seen_nodes_.insert(node.id).second) add_node(title, node, &node == &root);
    });
  }

  Summary finish() {
    for (const std::string& key : image_keys_) {
      summary_.images.push_back({key, contents_.images.contains(key)});
    }
    return std::move(summary_);
  }

 private:
  void add_node(const std::string& view, const Node& node, bool is_root) {
    const auto note = [&](std::string_view what) {
      return Summary::Note{view, node.name, node.id, std::string(what)};
    };
    if (!is_root && is_placeholder(node.name)) {
      summary_.placeholders.push_back(note(kind_name(node)));
    }
    if (node.meter) summary_.meters.push_back(note(kind_name(node.meter->kind)));
    for (const std::string& what : node.undrawn) summary_.undrawn.push_back(note(what));

    add_paints(node.style.fills);
    add_paints(node.style.stroke.paints);
    add_variable(node.visible.variable);
    add_variable(node.style.opacity.variable);
    for (const Shadow& shadow : node.style.shadows) add_variable(shadow.color.variable);
    for (const Bound<float>& radius : node.geometry.radii) add_variable(radius.variable);
    for (const Region& region : node.geometry.regions) add_paints(region.fills.value_or(Paints()));
    for (const Binding& binding : node.bindings) add_variable(binding.variable);
    if (node.component) {
      for (const auto& [property, id] : node.component->variant_variables) add_variable(id);
    }
    if (!node.text) return;
    add_variable(node.text->content.variable);
    add_font(node.text->style);
    for (const TextRun& run : node.text->runs) {
      add_font(run.style);
      add_paints(run.fills.value_or(Paints()));
    }
  }

  void add_paints(const Paints& paints) {
    for (const Paint& paint : paints) {
      std::visit(Overloaded{[&](const Bound<Color>& color) { add_variable(color.variable); },
                            [&](const GradientPaint& gradient) {
                              for (const GradientStop& stop : gradient.stops) {
                                add_variable(stop.color.variable);
                              }
                            },
                            [&](const ImagePaint& image) { image_keys_.insert(image.key); }},
                 paint.source);
    }
  }

  void add_font(const TextStyle& style) {
    summary_.fonts[style.family].insert(
        fmt::format("{}{}", style.weight.value, style.italic ? " italic" : ""));
    add_variable(style.size.variable);
    add_variable(style.weight.variable);
  }

  void add_variable(const std::string& id) {
    if (!id.empty() && !contents_.variables.variables.contains(id)) {
      summary_.undefined_variables.insert(id);
    }
  }

  const Contents& contents_;
  Summary summary_;
  std::set<std::string> seen_roots_;
  std::set<std::string> seen_nodes_;
  std::set<std::string> image_keys_;
};

}  // namespace

Result<Summary> summarize(const Document& document) {
  Survey survey(document.contents());
  for (const View& view : document.contents().views) {
    if (view.nested) continue;
    const Result<Node> root = view.decode();
    if (!root) return fail("{}: view '{}': {}", document.path(), view.name, root.error().message);
    survey.add(view, *root);
  }
  Summary summary = survey.finish();
  for (const View& view : document.contents().views) {
    if (view.set_name.empty() || summary.variants.contains(view.set_name)) continue;
    summary.variants[view.set_name] = document.variant_values(view.set_name);
  }
  return summary;
}

}  // namespace steadylight::design
