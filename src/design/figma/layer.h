#pragma once

#include <optional>
#include <string>
#include <vector>

#include "design/document.h"
#include "design/figma/value.h"
#include "design/reading.h"

// Figma's layers, in the words of its REST API, become nodes. The .fig reader translates to those
// words first, so that what a property means is written once.
namespace steadylight::design::figma {

/// To those words we add `prefersStoredPaths`, for a shape whose other properties mislead;
/// `fontVariations`, from the tags of a variable font's axes to their values; and `undrawn`, a list
/// of what the translation had no words for.
///
/// `parent` is null for a root. `children` were built with `layer` as their parent.
Node build_node(const Value& layer, const Value& parent, std::vector<Node> children);

/// Whether a layer of this type is drawn at all, and whether its children are.
bool is_drawn(std::string_view type);
bool draws_children(std::string_view type);

/// The components of a file, and those of other files that it names.
class Components {
 public:
  /// The first mention of an id counts.
  void add(std::string_view id, std::string_view name, std::string_view set_name);
  Boxed<ComponentInfo> find(std::string_view id) const;
  /// With the variables that pick the variant of this instance.
  Boxed<ComponentInfo> find(std::string_view id, const Value& instance) const;

 private:
  std::map<std::string, ComponentInfo, std::less<>> by_id_;
};

/// Where a layer lies in its file.
struct Place {
  std::string_view type;
  std::string_view id;
  std::string_view name;
  /// On the hidden page that holds copies of library components.
  bool internal = false;
  int depth = 0;
};

/// Completes `layer`, and notes it if it is a component. The view lacks its `decode`.
std::optional<View> view_of_layer(Place& layer, const Place& parent, Components& components);

/// For a walk of the whole file, parents first. Lists the layer if it can be a root or is a
/// component, and returns the place to pass to its children. `decode` may reject() the file.
template <typename Decode>
Place list_layer(Place layer, const Place& parent, const Decode& decode, std::vector<View>& views,
                 Components& components) {
  if (std::optional<View> view = view_of_layer(layer, parent, components)) {
    view->decode = [decode] { return attempt(decode); };
    views.push_back(std::move(*view));
  }
  return layer;
}

/// For a root: takes over the modes that `ancestor` sets, unless a nearer layer has. A component
/// takes none, since its instances do not.
void inherit_modes(const Value& ancestor, Node& root);

// The parts of build_node().

Point read_point(const Value& point);
Color read_color(const Value& color);
/// Two rows of three numbers.
Transform read_matrix(const Value& rows);
/// The variable's id in a `boundVariables` entry, or "".
std::string bound_id(const Value& entry);
/// Lets the variable in a `boundVariables` entry, if there is one, set a field.
void bind(const Value& entry, Binding binding, Node& node);
Paints read_paints(const Value& paints, Node& node);
/// `path` is SVG text, or a .fig blob.
PathShape read_path(const Value& geometry);
Path read_path_blob(std::string_view blob);

void read_style(const Value& layer, Node& node);
void read_geometry(const Value& layer, Node& node);
void read_text(const Value& layer, Node& node);
void read_behavior(const Value& layer, Node& node);
/// As a parent, and then as a child. Both need the node's text and children.
void read_stack(const Value& layer, Node& node);
void read_placement(const Value& layer, const Value& parent, Node& node);
/// Needs the node's padding. Returns false, and changes nothing, if no grid that we can lay out
/// puts the children on their stored places.
bool read_grid(const Value& layer, Node& node);
void read_cell(const Value& layer, Node& node);
/// Whether the layer takes all the room that its parent has for it, across or down.
bool fills_parent(const Value& layer, const Value& parent, bool across);
/// Whether a frame with auto layout is as large as its content, across or down.
bool hugs_content(const Value& layer, bool across);
/// These need all else read.
void read_bindings(const Value& layer, Node& node);
void note_the_rest(const Value& layer, const Value& parent, Node& node);

}  // namespace steadylight::design::figma
