#pragma once

#include <vector>

#include "design/fig/canvas.h"

// From the words of a .fig file to those of the REST API.
namespace steadylight::design::fig {

/// A node as the overrides of its instances leave it: a pile of partial nodes.
struct Pile {
  /// The first that has a field gives its value.
  std::vector<const Value*> parts;

  const Value& operator[](std::string_view name) const {
    for (const Value* part : parts) {
      if (const Value& field = (*part)[name]) return field;
    }
    return figma::kNull;
  }
};

/// A list of what we cannot draw, among the fields that the translation leaves out.
Value undrawn_features(const Pile& node);

struct Translator {
  Canvas& canvas;
  Texts& texts;

  /// Without its children.
  Value layer(const Record& record, std::string_view id, const Pile& node,
              const Value& parent) const;
  /// The `explicitVariableModes` of a layer.
  Value modes(const Pile& node) const;
  /// An object with the `componentProperties` of an instance whose variant follows variables.
  Value variant_properties(const Pile& node) const;
  /// Gives a text the glyphs that Figma has stored for it, if there are any.
  void add_outlines(const Pile& source, Node& node) const;

 private:
  Value variable(const Value& data) const;
  Value with_variables(Value holder) const;
  Value paint(const Value& source) const;
  Value paints(const Value& sources) const;
  Value paths(const Value& sources) const;
  Value bound_variables(const Pile& node) const;
  Value type_style(const Pile& node) const;
  Value font_axes(const Pile& node) const;
  Value number_as_key(const Value& number) const;
  void add_paints(const Pile& node, Value& layer) const;
  void add_grid(const Pile& node, const Value& parent, Value& layer) const;
  void add_text(const Pile& node, Value& layer) const;
};

}  // namespace steadylight::design::fig
