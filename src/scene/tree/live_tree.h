#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "design/document.h"
#include "scene/scene.h"
#include "scene/tree/live_node.h"

namespace steadylight::scene {

/// Components included. Each level takes at most three levels of the display list.
inline constexpr int kMaxSceneDepth = 300;
inline constexpr std::size_t kMaxSceneNodes = 500'000;

/// Nodes that wait for one stage of resolve(), by their depth.
using WorkList = std::vector<std::vector<NodeIndex>>;

/// Owns the live nodes, and knows which of them are out of date. The stages of resolve() work on
/// it.
class LiveTree {
 public:
  LiveTree(Resources shared, SceneSettings given);
  LiveTree(const LiveTree&) = delete;
  LiveTree& operator=(const LiveTree&) = delete;

  const design::Document& document() const { return *resources.document; }
  LiveNode& stage() const { return *nodes_.front(); }
  /// Null if it is gone.
  LiveNode* find(NodeIndex index) const { return nodes_[index].get(); }
  std::size_t size() const { return nodes_.size() - free_.size(); }

  /// The caller lists it among the children of `parent`.
  LiveNode& create(LiveNode* parent, Role role);
  /// With all below it. The caller takes it from the children of its parent.
  void destroy(LiveNode& node);

  void mark(LiveNode& node, Stale level);
  void mark(const Watchers& watchers, Stale level);
  /// Visits the nodes of the list, parents first, with those that are added meanwhile.
  template <typename Visit>
  void for_each(const WorkList& list, Visit visit) {
    for (std::size_t depth = 0; depth < list.size(); ++depth) for_each(list, depth, visit);
  }
  template <typename Visit>
  void for_each(const WorkList& list, std::size_t depth, Visit visit) {
    // NOLINTNEXTLINE(modernize-loop-convert): visiting may move the list
    for (std::size_t i = 0; i < list[depth].size(); ++i) {
      // The index may have passed to another node.
      LiveNode* node = find(list[depth][i]);
      if (node && node->depth == static_cast<int>(depth)) visit(*node);
    }
  }
  /// Until the node's structure is next worked out.
  static void watch(LiveNode& node, Watchers& watchers);
  static void unwatch_all(LiveNode& node);

  /// The rule of the scope of `owner`, made if it is new.
  Rule& rule(LiveNode& owner, const Selector& selector);
  void set(Rule& rule, const NodeSettings& wanted);
  /// Replaces the customizations of the scope of `owner`, and marks what that changes.
  void customize(LiveNode& owner, const Customizations& wanted);
  /// To be called after a change of any collection, mode or variable.
  void theme_changed();

  /// The result lasts until the theme changes. The node is marked when it does.
  template <typename T>
  const T& resolve(LiveNode& node, const design::Bound<T>& bound) {
    if (bound.variable.empty()) return bound.value;
    const T* value = std::get_if<T>(find_variable(node, bound.variable));
    return value ? *value : bound.value;
  }

  /// As resolve(), but null if there is no such variable.
  const design::VariableValue* find_variable(LiveNode& node, const std::string& id);

  /// Null, with a problem reported, if it cannot be had. Null too if it would have to be decoded
  /// for a hidden node, which is painted again when it shows.
  std::shared_ptr<const Pixmap> image(LiveNode& node, const std::string& key);
  /// To be called once hidden nodes may have come to show.
  void repaint_shown_images();
  /// Pixels of the target per design unit.
  float output_scale() const { return settings.output.largest_scale(); }

  void report(const LiveNode& node, ProblemKind kind, std::string_view cause);
  /// The problems of hidden nodes wait until these are shown.
  std::vector<Problem> take_problems();

  Resources resources;
  SceneSettings settings;
  std::vector<Overlay> overlays;
  flex::Tree flex;
  ItemWriter writer;
  /// Memory for the node that is being painted.
  Drawing scratch_drawing;
  Path scratch_path;
  std::vector<displaylist::ColorStop> scratch_stops;

  WorkList to_update;
  WorkList to_paint;
  Watchers moving;
  ByName<Watchers> by_variant_property;
  /// How stale a node becomes if a variable that it reads at this stage changes.
  Stale stage_reach = Stale::Paint;
  /// Counts the calls of resolve().
  std::uint64_t frame = 0;
  /// Of this call of resolve(), and of the one before.
  Instant now;
  Instant before;
  /// The first change of this call that animates. What it pushes aside moves in the same way.
  std::optional<Cause> frame_cause;

 private:
  struct KnownImage {
    std::weak_ptr<const Pixmap> pixels;
    std::string error;
  };

  Scope scope_{nullptr};
  std::vector<std::unique_ptr<LiveNode>> nodes_;
  std::vector<NodeIndex> free_;
  Watchers variable_users_;
  Watchers hidden_without_image_;
  std::uint64_t theme_version_ = 0;
  ByName<KnownImage> images_;
  std::multimap<NodeIndex, Problem> problems_;
  std::set<std::string> reported_;
};

/// A node with nothing in it.
const design::Node& blank_node();

/// Whether neither it nor an ancestor is at least as hidden as `level`, or leaving.
bool is_less_hidden_than(const LiveNode& node, Visibility level);

}  // namespace steadylight::scene
