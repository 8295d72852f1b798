#include "app/surfaces/surface_spec.h"

namespace steadylight::app {

void describe(TomlSection& section, SurfaceSpec& surface) {
  section.require("node", surface.node);
  section.read("timeout_ms", surface.timeout);
  if (surface.timeout < std::chrono::milliseconds(20))
    section.problems().add(section.origin(), "'timeout_ms' must be at least 20");
  section.read("users", surface.users);
  surface.fit = section.read_word<SurfaceFit>("fit", {"cover", "contain", "stretch"})
                    .value_or(SurfaceFit::Cover);
  section.read("mirror", surface.mirror);
  section.read("no_picture", surface.no_picture);
  CameraSource source;
  const bool has_path = section.read_path("camera", source.path);
  const bool has_pipeline = section.read("pipeline", source.pipeline);
  section.read("camera_size", source.size);
  if (has_path && has_pipeline)
    section.problems().add(section.origin(), "give a 'camera' or a 'pipeline', not both");
  if (has_path || has_pipeline) surface.camera = source;
}

}  // namespace steadylight::app
