#include "present/output/drivers.h"

namespace steadylight::present {

Result<std::unique_ptr<Output>> open_window_output(const OutputSettings&) {
  return fail("this steadylight was built without the window (STEADYLIGHT_WINDOW=OFF)");
}

}  // namespace steadylight::present
