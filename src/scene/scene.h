#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "displaylist/patch.h"
#include "scene/problem.h"
#include "scene/resources.h"
#include "steadylight/base/clock.h"
#include "steadylight/scene/customizations.h"

namespace steadylight::scene {

struct Cutout;
struct CutoutSet;

struct SceneSettings {
  /// The name or Figma id of a frame or component.
  std::string root;
  /// The root is laid out at this size instead of its own.
  std::optional<Size> size;
  /// From design units to the target's pixels: DPI scale and display rotation.
  Transform output;
  /// Without it every change shows at once.
  bool animated = true;
};

/// Stands for all the nodes that a selector picks, now or later: in the root, in other variants,
/// in list items, replacements and overlays. Valid as long as its scene.
enum class Handle : std::uint32_t {};

/// A frame shown above the root, such as an alert. It fades in and out.
struct Overlay {
  Component component;
  /// Of its top left corner in the root. By default it is centred.
  std::optional<Point> position;

  bool operator==(const Overlay&) const = default;
};

/// Turns a design, customizations and time into changes of a display list.
///
/// Setters only note what changed, and do nothing if the value is the same; resolve() does the
/// work, for those nodes alone. For one thread at a time.
class Scene {
 public:
  /// Fails, with the nearest name, if the design has no such root.
  static Result<Scene> create(Resources resources, const SceneSettings& settings);
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  /// The same selector gives the same handle. One that picks nothing has no effect: Catalog tells.
  Handle select(const Selector& selector);

  void set_text(Handle nodes, std::string_view text);
  void set_visibility(Handle nodes, Visibility visibility);
  void set_meter(Handle nodes, MeterValue value);
  void define_meter(Handle nodes, const MeterDefinition& definition);
  /// Replaces all earlier overrides of this handle; style() has them.
  void set_style(Handle nodes, const StyleOverrides& style);
  const StyleOverrides& style(Handle nodes) const;
  /// An empty optional goes back to the design, here and below.
  void set_image(Handle nodes, const std::optional<ImageSource>& image);
  void set_transform(Handle nodes, const std::optional<NodeTransform>& transform);
  void set_scroll(Handle nodes, Point offset);
  void set_variant(Handle nodes, std::string_view property, std::string_view value);
  void set_replacement(Handle nodes, const std::optional<Component>& component);
  void set_children(Handle nodes, const std::optional<std::vector<Component>>& children);
  /// Replaces all settings of the handle.
  void set(Handle nodes, const NodeSettings& settings);

  /// For every instance that has the property.
  void set_variant(std::string_view property, std::string_view value);
  void set_collection(const std::optional<std::string>& collection);
  void set_mode(std::string_view collection, std::string_view mode);
  /// By name or id. It wins over the design's value, and serves where the file has none.
  void set_variable(std::string_view name, const VariableValue& value);
  /// Replaces all that the calls above have set. Only what differs costs work in resolve().
  void customize(const Customizations& customizations);

  /// Back to front. Overlays are told apart as list items are.
  void set_overlays(const std::vector<Overlay>& overlays);
  void set_output(const Transform& output, std::optional<Size> size);
  /// The changes that the next resolve() finds show at once.
  void skip_animations();

  /// Appends to `patch` what differs from the last call; the first call gives the whole list, under
  /// kRootItem. `now` is when the frame will be seen, and never goes back. Returns whether
  /// something still animates, so that it should be called again for the next frame.
  bool resolve(Instant now, displaylist::Patch& patch);

  /// What went wrong in resolve() since the last call. Each problem is reported once.
  std::vector<Problem> take_problems();
  /// A message for each selector, variant, collection and mode set on the whole scene that the last
  /// resolve() had no use for, with the nearest name. It walks the whole picture.
  std::vector<std::string> unused_names() const;
  /// The root's size in design units, as of the last resolve().
  Size size() const;
  /// The boxes of those of the handle's nodes that are in the layout, dark ones too, as of the last
  /// resolve(). In the target's pixels; shadows and outer strokes are not counted.
  std::optional<Rect> bounds(Handle nodes) const;
  /// Brings the cutouts of the sets up to the last resolve().
  void cut_out(std::span<CutoutSet> sets) const;
  /// The same for the own paint of each node that is shown in front of `covered`, and near it.
  void cut_out_covers(const Cutout& covered, std::vector<Cutout>& covers) const;

 private:
  struct State;
  explicit Scene(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace steadylight::scene
