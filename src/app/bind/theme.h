#pragma once

#include "app/bind/binder.h"

namespace steadylight::app {

/// Binds `[modes]`, `[variables]` and the design's `collection`.
void bind_theme(Binder& binder, scene::Scene& scene);

}  // namespace steadylight::app
