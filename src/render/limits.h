#pragma once

namespace steadylight::render {

/// The longest side of a picture, in pixels.
inline constexpr int kMaxTargetSide = 16384;

}  // namespace steadylight::render
