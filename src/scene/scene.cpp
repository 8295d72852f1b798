#include "scene/scene.h"

#include "scene/motion/animate.h"
#include "scene/paint/cutter.h"
#include "scene/paint/update_items.h"
#include "scene/tree/layout.h"
#include "scene/tree/live_tree.h"
#include "scene/tree/structure.h"
#include "scene/tree/unused_names.h"

namespace steadylight::scene {

struct Scene::State {
  State(Resources resources, const SceneSettings& settings)
      : tree(std::move(resources), settings) {}

  Rule& rule(Handle handle) { return *rules[static_cast<std::size_t>(handle)]; }
  Customizations& whole() const { return tree.stage().scope->whole; }

  template <typename Setting, typename Value>
  void set(Handle nodes, Setting NodeSettings::* member, const Value& value, Stale level) {
    Setting& setting = rule(nodes).settings.*member;
    if (setting == value) return;
    setting = value;
    tree.mark(rule(nodes).nodes, level);
  }

  LiveTree tree;
  bool skips_animations = false;
  /// By handle, and the other way.
  std::vector<Rule*> rules;
  std::map<const Rule*, Handle> handles;
};

namespace {

/// Returns whether the map changed.
template <typename Value, typename Given>
bool put(ByName<Value>& map, std::string_view name, const Given& value) {
  const auto found = map.find(name);
  if (found != map.end() && found->second == value) return false;
  map[std::string(name)] = value;
  return true;
}

}  // namespace

Result<Scene> Scene::create(Resources resources, const SceneSettings& settings) {
  SL_TRY(resources.document->view(settings.root));
  return Scene(std::make_unique<State>(std::move(resources), settings));
}

Scene::Scene(std::unique_ptr<State> state) : state_(std::move(state)) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Handle Scene::select(const Selector& selector) {
  Rule& rule = state_->tree.rule(state_->tree.stage(), selector);
  const auto [entry, is_new] =
      state_->handles.try_emplace(&rule, static_cast<Handle>(state_->rules.size()));
  if (is_new) state_->rules.push_back(&rule);
  return entry->second;
}

void Scene::set_text(Handle nodes, std::string_view text) {
  state_->set(nodes, &NodeSettings::text, text, Stale::Content);
}

void Scene::set_visibility(Handle nodes, Visibility visibility) {
  state_->set(nodes, &NodeSettings::visibility, visibility, Stale::Content);
}

void Scene::set_meter(Handle nodes, MeterValue value) {
  state_->set(nodes, &NodeSettings::meter, std::optional<MeterValue>(std::in_place, value),
              Stale::Paint);
}

void Scene::define_meter(Handle nodes, const MeterDefinition& definition) {
  state_->set(nodes, &NodeSettings::meter_definition, definition, Stale::Paint);
}

void Scene::set_style(Handle nodes, const StyleOverrides& style) {
  state_->set(nodes, &NodeSettings::style, style, Stale::Content);
}

const StyleOverrides& Scene::style(Handle nodes) const {
  return state_->rule(nodes).settings.style;
}

void Scene::set_image(Handle nodes, const std::optional<ImageSource>& image) {
  state_->set(nodes, &NodeSettings::image, image, Stale::Paint);
}

void Scene::set_transform(Handle nodes, const std::optional<NodeTransform>& transform) {
  state_->set(nodes, &NodeSettings::transform, transform, Stale::Paint);
}

void Scene::set_scroll(Handle nodes, Point offset) {
  state_->set(nodes, &NodeSettings::scroll, std::array{offset.x, offset.y}, Stale::Paint);
}

void Scene::set_variant(Handle nodes, std::string_view property, std::string_view value) {
  Rule& rule = state_->rule(nodes);
  if (put(rule.settings.variant, property, value)) state_->tree.mark(rule.nodes, Stale::Structure);
}

void Scene::set_replacement(Handle nodes, const std::optional<Component>& component) {
  std::vector<Component> replacement;
  if (component) replacement.push_back(*component);
  state_->set(nodes, &NodeSettings::replacement, replacement, Stale::Structure);
}

void Scene::set_children(Handle nodes, const std::optional<std::vector<Component>>& children) {
  state_->set(nodes, &NodeSettings::children, children, Stale::Structure);
}

void Scene::set(Handle nodes, const NodeSettings& settings) {
  state_->tree.set(state_->rule(nodes), settings);
}

void Scene::set_variant(std::string_view property, std::string_view value) {
  if (!put(state_->whole().variants, property, value)) return;
  state_->tree.mark(state_->tree.by_variant_property[std::string(property)], Stale::Structure);
}

void Scene::set_collection(const std::optional<std::string>& collection) {
  if (std::exchange(state_->whole().collection, collection) != collection)
    state_->tree.theme_changed();
}

void Scene::set_mode(std::string_view collection, std::string_view mode) {
  std::optional<ByName<std::string>>& modes = state_->whole().modes;
  if (put(modes ? *modes : modes.emplace(), collection, mode)) state_->tree.theme_changed();
}

void Scene::set_variable(std::string_view name, const VariableValue& value) {
  if (put(state_->whole().variables, name, value)) state_->tree.theme_changed();
}

void Scene::customize(const Customizations& customizations) {
  state_->tree.customize(state_->tree.stage(), customizations);
}

void Scene::set_overlays(const std::vector<Overlay>& overlays) {
  LiveTree& tree = state_->tree;
  if (tree.overlays == overlays) return;
  tree.overlays = overlays;
  tree.mark(tree.stage(), Stale::Structure);
}

void Scene::set_output(const Transform& output, std::optional<Size> size) {
  LiveTree& tree = state_->tree;
  if (tree.settings.output == output && tree.settings.size == size) return;
  tree.settings.output = output;
  tree.settings.size = size;
  tree.mark(tree.stage(), Stale::Subtree);
}

void Scene::skip_animations() {
  state_->skips_animations = true;
}

bool Scene::resolve(Instant now, displaylist::Patch& patch) {
  LiveTree& tree = state_->tree;
  const bool animated = tree.settings.animated;
  if (std::exchange(state_->skips_animations, false)) tree.settings.animated = false;
  ++tree.frame;
  tree.before = std::exchange(tree.now, now);
  tree.frame_cause.reset();
  tree.writer.write_to(patch);
  update_structure(tree);
  update_layout(tree);
  advance_motions(tree);
  update_looks(tree);
  update_items(tree);
  tree.settings.animated = animated;
  return moves_in_sight(tree);
}

std::vector<Problem> Scene::take_problems() {
  return state_->tree.take_problems();
}

std::vector<std::string> Scene::unused_names() const {
  return find_unused_names(state_->tree);
}

Size Scene::size() const {
  return state_->tree.stage().box.size();
}

std::optional<Rect> Scene::bounds(Handle nodes) const {
  std::optional<Rect> all;
  for (const NodeIndex index : state_->rule(nodes).nodes) {
    const LiveNode& node = *state_->tree.find(index);
    if (!is_less_hidden_than(node, Visibility::Gone)) continue;
    Transform to_target = node.to_parent;
    for (const LiveNode* above = node.parent; above; above = above->parent) {
      to_target = above->to_parent * Transform::translate(-above->scroll) * to_target;
    }
    all = all.value_or(Rect::none()).united(to_target.map_bounds(Rect::of(node.look.size)));
  }
  return all;
}

void Scene::cut_out(std::span<CutoutSet> sets) const {
  for (CutoutSet& set : sets) cut_out_nodes(state_->tree, state_->rule(set.nodes).nodes, set);
  mark_crossed_cutouts(state_->tree, sets);
}

void Scene::cut_out_covers(const Cutout& covered, std::vector<Cutout>& covers) const {
  cut_out_nodes_in_front(state_->tree, covered, covers);
}

}  // namespace steadylight::scene
