#pragma once

namespace steadylight::assets {

/// Loads now what the first FontLibrary would load. Any thread may call it. If it fails, so does
/// FontLibrary::open(), which says why.
void preload_text_libraries();

}  // namespace steadylight::assets
