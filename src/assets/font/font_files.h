#pragma once

#include <string>
#include <vector>

#include "steadylight/base/result.h"

namespace steadylight::assets {

/// The files below `folder` that have a font's extension, sorted; or `folder` itself if it is a
/// file. Names that start with a dot are skipped.
Result<std::vector<std::string>> list_font_files(const std::string& folder);

}  // namespace steadylight::assets
