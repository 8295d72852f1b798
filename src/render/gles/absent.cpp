#include "render/gles/gpu.h"

namespace steadylight::render {

Result<std::unique_ptr<Gpu>> open_gpu(const GpuSettings&) {
  return fail("this steadylight was built without it (STEADYLIGHT_GLES=OFF); use --renderer cpu");
}

std::vector<std::string> find_render_nodes() {
  return {};
}

}  // namespace steadylight::render
