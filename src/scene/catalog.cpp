#include "scene/catalog.h"

#include <algorithm>
#include <map>
#include <set>

#include "design/document.h"
#include "scene/asset_problems.h"
#include "scene/selector.h"
#include "scene/tree/live_tree.h"

namespace steadylight::scene {
namespace {

/// Past this many entries, the variants of a set are listed under no further instance of it.
constexpr std::size_t kEntriesWithAllVariants = 100'000;

NodeKind kind_of(const design::Node& node) {
  if (node.text) return NodeKind::Text;
  if (node.geometry.kind == design::ShapeKind::Ellipse) return NodeKind::Ellipse;
  if (node.geometry.kind == design::ShapeKind::Vector) return NodeKind::Vector;
  return node.children.empty() && !node.component ? NodeKind::Box : NodeKind::Frame;
}

class CatalogWalk {
 public:
  CatalogWalk(const design::Document& document, std::vector<CatalogEntry>& entries)
      : document_(document), entries_(entries) {
    for (const design::View& view : document.contents().views) {
      if (!view.set_name.empty()) sets_[view.set_name].push_back(&view);
    }
  }

  /// `entry` says where the node is.
  Result<> add(const design::Node& node, CatalogEntry entry, int depth) {
    if (depth > kMaxSceneDepth || entries_.size() >= kMaxSceneNodes) {
      return fail("{}: at '{}' nodes nest over {} deep, or there are over {}", document_.path(),
                  node.name, kMaxSceneDepth, kMaxSceneNodes);
    }
    SL_TRY_ASSIGN(entry.variants, variants_of(node));
    describe_node(node, entry);
    const std::size_t index = entries_.size();
    entries_.push_back(entry);
    CatalogEntry child{.parent = index};
    for (const design::Node* variant : entry.variants) {
      child.in_designed_picture = entry.in_designed_picture && child.alternative == 0;
      open_components_.push_back(variant->component ? variant->component->id : std::string_view());
      for (const design::Node& below : variant->children) SL_TRY(add(below, child, depth + 1));
      open_components_.pop_back();
      ++child.alternative;
    }
    return {};
  }

 private:
  void describe_node(const design::Node& node, CatalogEntry& entry) const {
    const std::string_view set_name = names_of(node).back();
    entry.name = !entry.parent && !set_name.empty() ? set_name : node.name;
    entry.id = node.id;
    entry.kind = kind_of(node);
    entry.size = node.size;
    if (node.meter) entry.meter = static_cast<MeterKind>(node.meter->kind);  // In one order.
    if (node.component) entry.variant_properties = values_of(node.component->set_name);
    entry.placeholder = design::is_placeholder(entry.name);
    entry.node = &node;
  }

  ByName<std::vector<std::string>> values_of(const std::string& set_name) const {
    if (set_name.empty()) return {};
    const auto values = document_.variant_values(set_name);
    return {values.begin(), values.end()};
  }

  Result<std::vector<const design::Node*>> variants_of(const design::Node& node) {
    std::vector<const design::Node*> variants{&node};
    if (!node.component) return variants;
    const bool is_first = listed_sets_.insert(node.component->set_name).second;
    if (!is_first && entries_.size() > kEntriesWithAllVariants) return variants;
    for (const design::View* view : sets_[node.component->set_name]) {
      const bool holds_itself = std::find(open_components_.begin(), open_components_.end(),
                                          view->id) != open_components_.end();
      if (holds_itself) continue;
      SL_TRY_ASSIGN(const design::Node* variant,
                    document_.with_variant(node, design::parse_variant_name(view->name)));
      if (std::find(variants.begin(), variants.end(), variant) == variants.end())
        variants.push_back(variant);
    }
    return variants;
  }

  const design::Document& document_;
  std::vector<CatalogEntry>& entries_;
  ByName<std::vector<const design::View*>> sets_;
  std::set<std::string> listed_sets_;
  std::vector<std::string_view> open_components_;
};

}  // namespace

Result<Catalog> Catalog::of(const Resources& resources, std::string_view root) {
  SL_TRY_ASSIGN(const design::Node* node, resources.document->view(root));
  Catalog catalog;
  catalog.resources_ = resources;
  SL_TRY(CatalogWalk(*resources.document, catalog.entries_).add(*node, {}, 1));
  for (std::size_t index = 0; index < catalog.entries_.size(); ++index) {
    for (const std::string_view name : names_of(*catalog.entries_[index].node)) {
      std::vector<std::size_t>& called = catalog.by_name_[std::string(name)];
      if (called.empty() || called.back() != index) called.push_back(index);
    }
  }
  return catalog;
}

std::vector<std::size_t> Catalog::find(const Selector& selector) const {
  std::vector<std::size_t> found;
  const auto called = selector.empty() ? by_name_.end() : by_name_.find(selector.back());
  if (called == by_name_.end()) return found;
  for (const std::size_t index : called->second) {
    const CatalogEntry* above = &entries_[index];
    const auto next_ancestor = [&]() -> const design::Node* {
      if (!above->parent) return nullptr;
      above = &entries_[*above->parent];
      return above->node;
    };
    if (picks(selector, *entries_[index].node, next_ancestor)) found.push_back(index);
  }
  return found;
}

bool Catalog::can_show_several(std::span<const std::size_t> indices) const {
  // Two nodes meet unless the ways up from them first join through different variants.
  constexpr int kItself = -1;
  std::map<std::size_t, std::set<int>> reached_through;
  for (std::size_t index : indices) {
    for (int alternative = kItself;;) {
      std::set<int>& ways = reached_through[index];
      if (!ways.empty() && (alternative == kItself || ways.contains(kItself))) return true;
      if (!ways.insert(alternative).second) return true;
      if (ways.size() > 1 || !entries_[index].parent) break;
      alternative = entries_[index].alternative;
      index = *entries_[index].parent;
    }
  }
  return false;
}

Selector Catalog::path_of(std::size_t index) const {
  Selector path;
  for (std::optional<std::size_t> at = index; at; at = entries_[*at].parent) {
    path.insert(path.begin(), entries_[*at].name);
  }
  return path;
}

std::vector<std::string> Catalog::names() const {
  std::set<std::string> distinct;
  for (const CatalogEntry& entry : entries_) distinct.insert(entry.name);
  return {distinct.begin(), distinct.end()};
}

std::vector<Problem> Catalog::problems_of(std::size_t index) const {
  std::vector<Problem> found;
  for (const design::Node* variant : entries_[index].variants)
    find_problems(resources_, *variant, found);
  std::vector<Problem> problems;
  for (Problem& problem : found) {
    problem.message = fmt::format("{}: {}", describe(path_of(index)), problem.message);
    if (std::find(problems.begin(), problems.end(), problem) == problems.end()) {
      problems.push_back(problem);
    }
  }
  return problems;
}

std::string describe(const Selector& path) {
  std::string text;
  for (const std::string& name : path)
    text += fmt::format("{}\"{}\"", text.empty() ? "" : " > ", name);
  return text.empty() ? "the design" : text;
}

}  // namespace steadylight::scene
