#include <memory>

#include "app/camera/camera.h"
#include "cli/commands.h"
#include "cli/size_option.h"
#include "steadylight/app/surface_producer.h"

namespace steadylight::cli {

Command camera_command() {
  struct Typed {
    app::CameraOptions options{.tag = "#camera", .socket = app::default_surface_socket()};
    std::string source;
    bool is_pipeline = false;
    std::string size;
  };
  const auto typed = std::make_shared<Typed>();
  const auto run = [typed] {
    app::CameraSource& source = typed->options.source;
    (typed->is_pipeline ? source.pipeline : source.path) = typed->source;
    if (const std::optional<Size> size = parse_size(typed->size))
      source.size = {static_cast<int>(size->width), static_cast<int>(size->height)};
    return app::run_camera(typed->options);
  };
  return {.name = "camera",
          .help = "Feeds a camera or a video into a running app's [[surface]]",
          .arguments = {{"SOURCE", &typed->source, "A V4L2 device, or a video file to loop", true},
                        {"--pipeline", &typed->is_pipeline, "SOURCE is a GStreamer pipeline"},
                        {"--tag", &typed->options.tag, "The surface's node (default #camera)"},
                        {.names = "--size",
                         .value = &typed->size,
                         .help = "The WIDTHxHEIGHT to ask of the source",
                         .check = check_size},
                        {"--socket", &typed->options.socket, "The app's socket for surfaces"}},
          .run = run};
}

}  // namespace steadylight::cli
