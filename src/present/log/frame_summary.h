#pragma once

#include <string>
#include <vector>

#include "present/log/frame_table.h"

namespace steadylight::present {

/// A few lines of counts, and a table of percentiles.
std::string summarize_frames(const FrameTable& table);

/// An SVG with one panel for each measure. Its size does not depend on the number of frames.
std::string plot_frames(const std::vector<FrameTable>& tables);

}  // namespace steadylight::present
