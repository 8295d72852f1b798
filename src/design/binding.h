#pragma once

#include <cstdint>
#include <string>

#include "design/variables.h"

namespace steadylight::design {

struct Node;

/// Figma's blur radius is twice the standard deviation, as in CSS's box-shadow.
inline constexpr float kSigmaPerBlurRadius = 0.5F;

/// What a variable can set, besides the members of a node that are Bound.
enum class Field : std::uint8_t {
  Width,
  Height,
  MinWidth,
  MinHeight,
  MaxWidth,
  MaxHeight,
  Gap,
  LineGap,
  Padding,  ///< The index is a side: left, top, right or bottom.
  StrokeWeight,
  SideWeight,  ///< The index is a side.
  Blur,
  BackdropBlur,
  // The index is that of a shadow.
  ShadowRadius,
  ShadowSpread,
  ShadowX,
  ShadowY,
  // The index is 0 for the text's own style, and one more than its own for a run.
  FontFamily,
  FontStyle,
  LetterSpacing,
  LineHeight,
  ParagraphSpacing,
  ParagraphIndent,
};

struct Binding {
  Field field = Field::Width;
  std::size_t index = 0;
  std::string variable;  ///< An id.
  /// While the variable has this value, the node stays exactly as the file has it.
  VariableValue designed;
  /// What the field holds on top of the variable's value.
  float extra = 0;

  bool operator==(const Binding&) const = default;
};

/// Sets the field. A value of another type than the designed one has no effect.
void apply(const Binding& binding, const VariableValue& value, Node& node);

}  // namespace steadylight::design
