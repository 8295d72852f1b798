#pragma once

#include <memory>

#include "steadylight/base/pixels.h"

namespace steadylight::render {

/// `image` at half its size, `halvings` times over. All who show it at that size share one copy.
/// Any thread may call.
std::shared_ptr<const Pixmap> halved(const std::shared_ptr<const Pixmap>& image, int halvings);

bool is_opaque(const Pixmap& image);

}  // namespace steadylight::render
