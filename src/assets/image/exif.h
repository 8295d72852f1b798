#pragma once

#include <string_view>

namespace steadylight::assets {

/// How the camera was held, as a JPEG file notes it. 1, which is upright, if it does not.
int exif_orientation(std::string_view jpeg);

}  // namespace steadylight::assets
