#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "geometry/primitives.h"
#include "scene/flex/style.h"

namespace steadylight::scene::flex {

enum class NodeId : std::uint32_t {};

/// What a leaf holds, without its padding.
struct Content {
  Size size;
  float baseline = 0;  ///< From the top.
};

/// Measures a leaf's content when it may be `max_width` wide, which is infinite for its natural
/// width. `owner` is the number given to create(). It must not change the tree.
using MeasureContent = std::function<Content(std::uint32_t owner, float max_width)>;

struct Box {
  Point position;  ///< From the parent's top left corner.
  Size size;

  bool operator==(const Box&) const = default;
};

enum class Rounding : std::uint8_t {
  None,
  /// As Taffy 0.6: a position is rounded, and a size lies between its rounded edges in the root.
  WholeUnits,
};

/// Retained flexbox nodes. Only what a change can affect is laid out again. Layout recurses, so
/// callers limit the depth.
class Tree {
 public:
  explicit Tree(MeasureContent measure, Rounding rounding = Rounding::None);
  Tree(Tree&& other) noexcept;
  Tree& operator=(Tree&& other) noexcept;
  ~Tree();

  /// A node with no parent. `owner` is any number by which the caller knows it.
  NodeId create(const Style& style, std::uint32_t owner = 0);
  /// Takes it from its parent, and leaves its children without one. Its id may come back.
  void destroy(NodeId node);

  /// An equal style costs only the comparison.
  void set_style(NodeId node, const Style& style);
  /// Takes each child from the parent that it had. Former children are left without a parent.
  void set_children(NodeId node, std::span<const NodeId> children);
  /// Makes the node a leaf that MeasureContent sizes. Call it again whenever its content changes.
  /// It stays one until it is given children.
  void content_changed(NodeId node);

  /// Lays out a node that has no parent, at (0, 0), at the size that its style or content gives.
  /// Returns the shown nodes whose box is new or changed, parents first, valid until the next call.
  std::span<const NodeId> lay_out(NodeId root);

  /// As of the last lay_out() in which the node was shown.
  const Box& box(NodeId node) const;
  const Style& style(NodeId node) const;
  std::uint32_t owner(NodeId node) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace steadylight::scene::flex
