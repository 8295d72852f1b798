#pragma once

namespace steadylight::design {

/// Where the tool that a file was made for draws unlike Figma. The defaults are Figma's ways.
struct Habits {
  /// Glyph advances are rounded to whole pixels; kerning is not.
  bool rounds_glyph_advances = false;
  /// No leading above the first line or below the last.
  bool trims_line_height = false;
  /// Positions, sizes and measured text are rounded to whole design units.
  bool rounds_layout = false;
  /// Otherwise a text with its designed content measures as Node::size, so that a design which
  /// nothing customizes lands on its stored geometry with any font.
  bool measures_designed_text = false;
  /// Otherwise stored paths stretch from Node::size to the drawn size.
  bool keeps_path_size = false;
  bool mixes_gradients_premultiplied = false;
  /// Half of the letter spacing goes before each character, instead of all of it after.
  bool centres_letter_spacing = false;
  /// A text's gradients and images span the height of its lines instead of its box.
  bool paints_span_lines = false;
  /// A shadow is cut away even under opaque paint, which leaves a faint seam.
  bool cuts_covered_shadows = false;
  /// Added to the sigma of each shadow that a shape casts, in pixels of the output.
  float extra_shadow_sigma = 0;
};

inline constexpr Habits kDesignComposeHabits{.rounds_glyph_advances = true,
                                             .trims_line_height = true,
                                             .rounds_layout = true,
                                             .measures_designed_text = true,
                                             .keeps_path_size = true,
                                             .mixes_gradients_premultiplied = true,
                                             .centres_letter_spacing = true,
                                             .paints_span_lines = true,
                                             .cuts_covered_shadows = true,
                                             .extra_shadow_sigma = 0.5F};

}  // namespace steadylight::design
