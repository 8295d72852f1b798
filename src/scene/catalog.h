#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/primitives.h"
#include "scene/problem.h"
#include "scene/resources.h"
#include "steadylight/scene/customizations.h"

namespace steadylight::design {
struct Node;
}

namespace steadylight::scene {

enum class NodeKind : std::uint8_t { Frame, Text, Box, Ellipse, Vector };

struct CatalogEntry {
  std::string name;
  std::string id;
  NodeKind kind = NodeKind::Frame;
  Size size;
  /// The kind of the design's own meter data, if it has any.
  std::optional<MeterKind> meter;
  /// For an instance of a component set: each property with all its values.
  ByName<std::vector<std::string>> variant_properties;
  /// Its name starts with `#`, `$` or `telltale`.
  bool placeholder = false;
  /// An index into Catalog::entries(). The root has none.
  std::optional<std::size_t> parent;
  /// Which variant of the parent holds it. 0 is the one that the design shows.
  int alternative = 0;
  /// False if it is shown only after some variant has changed.
  bool in_designed_picture = true;
  const design::Node* node = nullptr;
  /// `node`, and then what it is in each other variant.
  std::vector<const design::Node*> variants;
};

/// Every node that one frame can show, in any variant of any instance in it, for checking names
/// before they are used. A list template or an overlay has a catalog of its own.
class Catalog {
 public:
  /// Fails, with the nearest name, if the design has no such frame or component.
  static Result<Catalog> of(const Resources& resources, std::string_view root);

  /// Parents come before their children. The first is the root.
  std::span<const CatalogEntry> entries() const { return entries_; }
  /// The indices of the entries that the selector picks.
  std::vector<std::size_t> find(const Selector& selector) const;
  /// Whether one picture can hold two of these. Different variants of one instance never meet.
  bool can_show_several(std::span<const std::size_t> indices) const;
  /// The names from the root down to the entry.
  Selector path_of(std::size_t index) const;
  /// Each once, for nearest_name_hint().
  std::vector<std::string> names() const;
  /// What would keep this node, apart from its children, from being drawn as designed.
  std::vector<Problem> problems_of(std::size_t index) const;

 private:
  Resources resources_;
  std::vector<CatalogEntry> entries_;
  /// By all that a selector may call them, in rising order.
  ByName<std::vector<std::size_t>> by_name_;
};

/// `"Top row" > "telltale/low-fuel"`, for messages.
std::string describe(const Selector& path);

}  // namespace steadylight::scene
