#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "steadylight/base/pixels.h"
#include "support/expectations.h"
#include "support/program.h"

namespace steadylight::present {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

using test::eventually;
/// Waits until the process has written `words` to standard error `times` times.
testing::AssertionResult logs(const test::Process& process, std::string_view words, int times = 1);

/// The command that steps the demo through its first frames on `output`, and holds the last.
Words held_demo(const std::string& output, const Words& options);
/// That last frame on the virtual display.
Pixmap virtual_picture(const Words& options);

}  // namespace steadylight::present
