#pragma once

#include <memory>

#include "steadylight/present/output.h"

namespace steadylight::present {

/// With kind Auto, a missing screen is an error. With Kms it is waited for.
Result<std::unique_ptr<Output>> open_kms_output(const OutputSettings& settings);
Result<std::unique_ptr<Output>> open_window_output(const OutputSettings& settings);
Result<std::unique_ptr<Output>> open_virtual_output(const OutputSettings& settings);

}  // namespace steadylight::present
