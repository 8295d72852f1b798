#include "scene/tree/live_tree.h"

#include <algorithm>

#include "scene/catalog.h"

namespace steadylight::scene {
namespace {

void enqueue(WorkList& list, const LiveNode& node) {
  const auto depth = static_cast<std::size_t>(node.depth);
  if (list.size() <= depth) list.resize(depth + 1);
  list[depth].push_back(node.index);
}

}  // namespace

const design::Node& blank_node() {
  static const design::Node blank;
  return blank;
}

bool is_less_hidden_than(const LiveNode& node, Visibility level) {
  for (const LiveNode* above = &node; above; above = above->parent) {
    if (above->visibility >= level || above->leaving) return false;
  }
  return true;
}

LiveTree::LiveTree(Resources shared, SceneSettings given)
    : resources(std::move(shared)),
      settings(std::move(given)),
      flex(
          [this](NodeIndex index, float max_width) {
            LiveNode& node = *find(index);
            return node.text ? node.text->measure(*this, node, max_width) : flex::Content{};
          },
          document().habits().rounds_layout ? flex::Rounding::WholeUnits : flex::Rounding::None) {
  create(nullptr, Role::Stage).items.ids = {displaylist::kRootItem};
}

LiveNode& LiveTree::create(LiveNode* parent, Role role) {
  if (free_.empty()) {
    free_.push_back(static_cast<NodeIndex>(nodes_.size()));
    nodes_.emplace_back();
  }
  const NodeIndex index = free_.back();
  free_.pop_back();
  nodes_[index] = std::make_unique<LiveNode>();
  LiveNode& node = *nodes_[index];
  node.index = index;
  node.depth = parent ? parent->depth + 1 : 0;
  node.role = role;
  node.parent = parent;
  node.origin = node.variant = node.source = &blank_node();
  node.scope = parent ? parent->scope : &scope_;
  node.flex = flex.create({}, index);
  mark(node, Stale::Structure);
  return node;
}

void LiveTree::destroy(LiveNode& node) {
  // Parents go first, so that no list of children is searched for each of its members.
  flex.destroy(node.flex);
  if (node.spacer) flex.destroy(*node.spacer);
  for (const displaylist::ItemId id : node.items.ids) writer.remove(id);
  if (node.mask) writer.remove(node.mask->id);
  for (LiveNode* child : node.children) destroy(*child);
  unwatch_all(node);
  const NodeIndex index = node.index;
  moving.erase(index);
  variable_users_.erase(index);
  hidden_without_image_.erase(index);
  problems_.erase(index);
  free_.push_back(index);
  nodes_[index].reset();
}

void LiveTree::mark(LiveNode& node, Stale level) {
  if (level == Stale::No) return;
  if (!std::exchange(node.needs_paint, true)) enqueue(to_paint, node);
  if (level == Stale::Paint) return;
  if (node.stale == Stale::No) enqueue(to_update, node);
  node.stale = std::max(node.stale, level);
}

void LiveTree::mark(const Watchers& watchers, Stale level) {
  for (const NodeIndex index : watchers) mark(*find(index), level);
}

void LiveTree::watch(LiveNode& node, Watchers& watchers) {
  if (watchers.insert(node.index).second) node.watched.push_back(&watchers);
}

void LiveTree::unwatch_all(LiveNode& node) {
  for (Watchers* watchers : node.watched) watchers->erase(node.index);
  node.watched.clear();
}

Rule& LiveTree::rule(LiveNode& owner, const Selector& selector) {
  if (!owner.scope->rules().contains(selector)) mark(owner, Stale::Subtree);
  return owner.scope->add_rule(selector);
}

void LiveTree::set(Rule& rule, const NodeSettings& wanted) {
  const Stale level = staleness(rule.settings, wanted);
  if (level == Stale::No) return;
  rule.settings = wanted;
  mark(rule.nodes, level);
}

void LiveTree::customize(LiveNode& owner, const Customizations& wanted) {
  for (auto& [selector, known] : owner.scope->rules()) {
    if (!wanted.nodes.contains(selector)) set(known, {});
  }
  for (const auto& [selector, node_settings] : wanted.nodes)
    set(rule(owner, selector), node_settings);

  Customizations& whole = owner.scope->whole;
  const bool is_whole_scene = owner.role == Role::Stage;
  if (whole.variants != wanted.variants) {
    const auto value_in = [](const ByName<std::string>& variants, const std::string& property) {
      const auto found = variants.find(property);
      return found == variants.end() ? std::nullopt : std::optional(found->second);
    };
    if (is_whole_scene) {
      for (const auto& [property, instances] : by_variant_property) {
        if (value_in(whole.variants, property) != value_in(wanted.variants, property)) {
          mark(instances, Stale::Structure);
        }
      }
    } else {
      mark(owner, Stale::Subtree);
    }
    whole.variants = wanted.variants;
  }
  if (whole.collection != wanted.collection || whole.modes != wanted.modes ||
      whole.variables != wanted.variables) {
    whole.collection = wanted.collection;
    whole.modes = wanted.modes;
    whole.variables = wanted.variables;
    if (is_whole_scene) return theme_changed();
    ++theme_version_;
    mark(owner, Stale::Subtree);
  }
}

void LiveTree::theme_changed() {
  ++theme_version_;
  for (const NodeIndex index : variable_users_) mark(*find(index), find(index)->theme_reach);
}

const design::VariableValue* LiveTree::find_variable(LiveNode& node, const std::string& id) {
  if (node.theme_reach == Stale::No) variable_users_.insert(node.index);
  node.theme_reach = std::max(node.theme_reach, stage_reach);
  return node.scope->theme(document().variables(), theme_version_).find(id, node.modes.get());
}

std::shared_ptr<const Pixmap> LiveTree::image(LiveNode& node, const std::string& key) {
  KnownImage& known = images_[key];
  if (auto pixels = known.pixels.lock()) return pixels;
  // A dark node is a lamp about to light, and the monitor needs its lit look.
  if (!is_less_hidden_than(node, Visibility::Gone)) {
    hidden_without_image_.insert(node.index);
    return nullptr;
  }
  if (known.error.empty()) {
    auto loaded = resources.image(key);
    if (loaded) {
      known.pixels = *loaded;
      return *loaded;
    }
    known.error = loaded.error().message;
  }
  report(node, ProblemKind::MissingImage, known.error);
  return nullptr;
}

void LiveTree::repaint_shown_images() {
  std::erase_if(hidden_without_image_, [&](NodeIndex index) {
    const bool shows = is_less_hidden_than(*find(index), Visibility::Gone);
    if (shows) mark(*find(index), Stale::Paint);
    return shows;
  });
}

void LiveTree::report(const LiveNode& node, ProblemKind kind, std::string_view cause) {
  Selector path;
  for (const LiveNode* above = &node; above->parent; above = above->parent) {
    path.push_back(above->origin == &blank_node() && above->embedding ? above->embedding->component
                                                                      : above->origin->name);
  }
  std::reverse(path.begin(), path.end());
  Problem problem{kind, fmt::format("{}: {}", describe(path), cause)};
  const auto [first, last] = problems_.equal_range(node.index);
  if (std::none_of(first, last, [&](const auto& entry) { return entry.second == problem; }) &&
      !reported_.contains(problem.message)) {
    problems_.emplace(node.index, std::move(problem));
  }
}

std::vector<Problem> LiveTree::take_problems() {
  std::vector<Problem> taken;
  std::erase_if(problems_, [&](const auto& entry) {
    if (!is_less_hidden_than(*find(entry.first), Visibility::Dark)) return false;
    if (reported_.insert(entry.second.message).second) taken.push_back(entry.second);
    return true;
  });
  return taken;
}

}  // namespace steadylight::scene
