#pragma once

#include "design/fig/canvas.h"

namespace steadylight::design::fig {

/// The tree under `root`. An instance has no children in the file: it gets copies of its
/// component's, with its overrides and properties applied. May reject() the file.
Node expand(Canvas& canvas, const Record& root);

}  // namespace steadylight::design::fig
