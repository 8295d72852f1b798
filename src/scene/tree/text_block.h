#pragma once

#include <span>
#include <string>
#include <vector>

#include "assets/text/paragraph.h"
#include "design/text.h"
#include "scene/flex/tree.h"

namespace steadylight::scene {

class LiveTree;
struct LiveNode;

assets::FontQuery font_query(const design::TextStyle& style, float weight);

/// The text of one node. It is shaped only when it is first measured or drawn.
class TextBlock {
 public:
  /// Takes the node's content and style. Returns whether they differ from the last ones.
  bool update(LiveTree& tree, LiveNode& node);
  flex::Content measure(LiveTree& tree, LiveNode& node, float max_width);
  /// Whether nothing has changed the content or the style that the designer gave it.
  bool is_as_designed() const { return as_designed_; }
  /// Whether the spans of place() are the design's runs.
  bool has_runs() const { return has_runs_; }
  /// In the node's space. Nothing if a font is missing.
  std::span<assets::PlacedSpan> place(LiveTree& tree, LiveNode& node, Size box);

  /// Of the lines, as of the last place(). It starts at the left, however they are aligned.
  Rect extent() const { return extent_; }

 private:
  /// What variables and overrides make of one style.
  struct Face {
    float size = 0;
    float weight = 0;

    bool operator==(const Face&) const = default;
  };

  const design::TextStyle& style_of(std::size_t span) const {
    return has_runs_ ? text_->runs[span].style : text_->style;
  }
  bool shape(LiveTree& tree, LiveNode& node);
  bool set_styles(LiveTree& tree, LiveNode& node);

  const design::Text* text_ = nullptr;
  std::string content_;
  std::vector<Face> faces_;
  float pixel_grid_ = 0;
  bool has_runs_ = false;
  bool as_designed_ = false;

  assets::Paragraph paragraph_;
  bool styled_ = false;
  bool shaped_ = false;
  bool has_fonts_ = false;
  std::vector<assets::PlacedSpan> placed_;
  Rect extent_;
  /// The box for which `placed_` holds.
  std::optional<Size> placed_in_;
};

}  // namespace steadylight::scene
