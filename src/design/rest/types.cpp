#include "design/rest/types.h"

#include <array>
#include <unordered_map>

namespace steadylight::design::rest {
namespace {

using figma::Value;
using Kind = Value::Kind;

/// Null stands for any kind.
struct Type {
  Kind own = Kind::Null;
  /// Of the items of a list, or of the members of an object that may have any names.
  std::optional<Kind> items;
};

/// The names that have each type, with spaces between them. Those that we read have one type
/// wherever they occur.
constexpr auto kNamesByType = std::to_array<std::pair<Type, std::string_view>>({
    {{Kind::Number},
     "r g b a x y width height opacity rotation position radius spread scalingFactor left top "
     "right bottom strokeWeight strokeMiterAngle cornerRadius cornerSmoothing startingAngle "
     "endingAngle innerRadius overrideID fontSize fontWeight letterSpacing lineHeightPx "
     "lineHeightPercent lineHeightPercentFontSize paragraphSpacing paragraphIndent maxLines "
     "itemSpacing counterAxisSpacing paddingLeft paddingTop paddingRight paddingBottom layoutGrow "
     "minWidth maxWidth minHeight maxHeight gridRowCount gridColumnCount gridRowGap gridColumnGap "
     "gridRowSpan gridColumnSpan gridRowAnchorIndex gridColumnAnchorIndex duration x1 y1 x2 y2 "
     "mass stiffness damping"},
    {{Kind::Boolean},
     "visible clipsContent isMask isMaskOutline italic showShadowBehindNode itemReverseZIndex "
     "strokesIncludedInLayout sectionContentsHidden"},
    {{Kind::Text},
     "id name type componentId componentSetId blendMode maskType scaleMode imageRef gifRef "
     "blurType strokeAlign strokeCap strokeJoin strokeType path windingRule characters fontFamily "
     "fontStyle textCase textDecoration textAlignHorizontal textAlignVertical textAutoResize "
     "textTruncation lineHeightUnit leadingTrim horizontal vertical layoutMode layoutWrap "
     "layoutAlign layoutPositioning layoutSizingHorizontal layoutSizingVertical "
     "primaryAxisSizingMode counterAxisSizingMode primaryAxisAlignItems counterAxisAlignItems "
     "counterAxisAlignContent gridColumnsSizing gridRowsSizing gridChildHorizontalAlign "
     "gridChildVerticalAlign scrollBehavior overflowDirection navigation destinationId "
     "defaultModeId modeId variableCollectionId"},
    {{Kind::Object},
     "size absoluteBoundingBox constraints color offset arcData individualStrokeWeights style "
     "boundVariables complexStrokeProperties sharedPluginData action transition easing "
     "easingFunctionCubicBezier easingFunctionSpring meta"},
    {{Kind::Array, Kind::Object},
     "fills strokes background effects gradientStops gradientHandlePositions fillGeometry "
     "strokeGeometry interactions actions modes"},
    {{Kind::Array, Kind::Number}, "strokeDashes rectangleCornerRadii characterStyleOverrides"},
    {{Kind::Array, Kind::Text}, "lineTypes"},
    {{Kind::Array, Kind::Array}, "relativeTransform imageTransform"},
    {{Kind::Object, Kind::Object},
     "styleOverrideTable fillOverrideTable componentProperties components componentSets variables "
     "variableCollections"},
    {{Kind::Object, Kind::Number}, "filters opentypeFlags fontVariations"},
    {{Kind::Object, Kind::Text}, "explicitVariableModes componentPropertyReferences designcompose"},
    {{Kind::Object, Kind::Null}, "valuesByMode"},
});

const Type* type_of(std::string_view name) {
  static const auto types = [] {
    std::unordered_map<std::string_view, Type> by_name(256);
    for (auto [type, names] : kNamesByType) {
      while (!names.empty()) {
        const std::string_view first = names.substr(0, names.find(' '));
        names.remove_prefix(std::min(names.size(), first.size() + 1));
        by_name.emplace(first, type);
      }
    }
    return by_name;
  }();
  const auto found = types.find(name);
  return found == types.end() ? nullptr : &found->second;
}

using Mistake = std::optional<std::string>;

std::string must_be(Kind kind) {
  constexpr std::array kNames{"", "true or false", "a number", "a string",
                              "", "a list",        "an object"};
  return fmt::format(" must be {}", kNames[static_cast<std::size_t>(kind)]);
}

Mistake within(const Mistake& inner) {
  return inner ? Mistake(": " + *inner) : std::nullopt;
}

/// Under `boundVariables`, each leaf is an alias.
Mistake check_aliases(const Value& holder) {
  for (const Value& entry : holder.items) {
    const bool is_leaf = entry && entry.kind < Kind::Array;
    if (is_leaf && (entry.key == "id" || entry.key == "type")) {
      if (entry.kind != Kind::Text) return fmt::format(": '{}'{}", entry.key, must_be(Kind::Text));
    } else if (is_leaf) {
      return fmt::format(": '{}'{}", entry.key, must_be(Kind::Object));
    } else if (Mistake inner = check_aliases(entry)) {
      return inner;
    }
  }
  return std::nullopt;
}

/// The message goes on from the value's name.
Mistake check_value(const Value& value, const Type& type) {
  if (!value) return std::nullopt;
  if (type.own != Kind::Null && value.kind != type.own) return must_be(type.own);
  if (value.key == "boundVariables") return check_aliases(value);
  if (!type.items) return value.kind == Kind::Object ? within(find_wrong_type(value)) : Mistake();
  const Type item_type{*type.items,
                       type.items == Kind::Array ? std::optional(Kind::Number) : std::nullopt};
  for (const Value& item : value.items) {
    const Mistake mistake = check_value(item, item_type);
    if (!mistake) continue;
    return value.kind == Kind::Object
               ? fmt::format(": '{}'{}", item.key, *mistake)
               : fmt::format(": item {}{}", &item - value.items.data() + 1, *mistake);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_wrong_type(const Value& object) {
  for (const Value& member : object.items) {
    const Type* type = type_of(member.key);
    // Other plug-ins choose their names freely.
    if (!type || (object.key == "sharedPluginData" && member.key != "designcompose")) continue;
    const bool lacks_channel = !member && object.key == "color";
    if (const Mistake mistake =
            lacks_channel ? must_be(Kind::Number) : check_value(member, *type)) {
      return fmt::format("'{}'{}", member.key, *mistake);
    }
  }
  return std::nullopt;
}

}  // namespace steadylight::design::rest
