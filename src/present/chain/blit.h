#pragma once

#include "steadylight/present/swap_chain.h"

namespace steadylight::present {

/// Where `rect` of a picture lies once the picture is turned.
PixelRect turned(const PixelRect& rect, int width, int height, Rotation rotation);

/// Fills `area` of `target` from `source` turned. It never reads `target`.
void blit(const PixelView& source, Rotation rotation, const PixelView& target,
          const PixelRect& area);

}  // namespace steadylight::present
