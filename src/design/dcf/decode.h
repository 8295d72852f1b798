#pragma once

#include <array>
#include <cstddef>

#include "design/dcf/message.h"
#include "design/node.h"

// The parts of a .dcf view. Numbers in brackets and calls are protobuf field numbers.
//
// An override is a whole style that is filled with defaults. So each apply_ function copies only
// what differs from the default, and serves for a new node and for an override alike.
namespace steadylight::design::dcf {

/// Enums count from 1; 0 is unset. Sets `target` unless `value` is unset, unknown or `standard`.
template <typename Target, typename T, std::size_t N>
void apply_enum(int value, int standard, const std::array<T, N>& choices, Target& target) {
  if (value >= 1 && value <= static_cast<int>(N) && value != standard) target = choices[value - 1];
}

Color decode_color(const Message& color);
Bound<Color> decode_color_or_variable(const Message& value);
Bound<float> decode_number_or_variable(const Message& value);
/// Leaves out those that draw nothing.
Paints decode_paints(const std::vector<Message>& backgrounds, Node& node);

/// Takes a ViewStyle.
void apply_layout(const Message& view_style, Node& node);
/// These take a NodeStyle.
void apply_appearance(const Message& style, Node& node);
void apply_text_style(const Message& style, Node& node);
void apply_behavior(const Message& style, Node& node);

/// Takes a ViewData. Does nothing if that holds no text.
void apply_text_content(const Message& data, Node& node);
void decode_shape(const Message& shape, Node& node);
std::vector<VariantChange> decode_variant_changes(const std::vector<Message>& reactions);

/// The node points into the message's bytes.
Node decode_view(const Message& view);

}  // namespace steadylight::design::dcf
