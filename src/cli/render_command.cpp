#include <cmath>
#include <memory>

#include "assets/image/png_writer.h"
#include "base/heap.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/size_option.h"
#include "render/renderer.h"
#include "scene/customization_json.h"
#include "scene/scene.h"

namespace steadylight::cli {
namespace {

struct RenderOptions {
  scene::ResourcePaths paths{.is_brief = true};
  std::string root;
  std::string output;
  double scale = 1;
  std::string size;
  std::string background = "#00000000";
  std::string customize;
  std::string renderer = "auto";
};

/// Logs what leaves a usable picture, and fails on the rest.
Result<> check_problems(const std::string& design, const std::vector<scene::Problem>& problems) {
  for (const scene::Problem& problem : problems) {
    if (problem.kind == scene::ProblemKind::Broken) return fail("{}: {}", design, problem.message);
    if (problem.kind == scene::ProblemKind::MissingFont) {
      return fail("{}: {}\nAdd the font with --fonts, or name another with --fallback-font.",
                  design, problem.message);
    }
  }
  for (const scene::Problem& problem : problems) log_warning("{}: {}", design, problem.message);
  return {};
}

Result<Pixmap> blank_picture(const RenderOptions& options, Size root) {
  // A sliver of a pixel is float rounding, not content.
  const double width = std::ceil(root.width * options.scale - 0.01);
  const double height = std::ceil(root.height * options.scale - 0.01);
  if (!(std::min(width, height) >= 1 && std::max(width, height) <= render::kMaxTargetSide)) {
    return fail(
        "{}: '{}' would be {} x {} pixels; each side must be from 1 to {}. Change --scale or "
        "--size.",
        options.paths.design, options.root, std::abs(width), std::abs(height),
        render::kMaxTargetSide);
  }
  return Pixmap(static_cast<int>(width), static_cast<int>(height));
}

Result<> render_design(const RenderOptions& options) {
  prefault_heap();
  scene::Customizations customizations;
  if (!options.customize.empty()) {
    SL_TRY_ASSIGN(customizations, scene::read_customizations(options.customize));
  }
  SL_TRY_ASSIGN(const scene::Resources resources, scene::Resources::open(options.paths));
  const auto scale = static_cast<float>(options.scale);
  SL_TRY_ASSIGN(scene::Scene scene,
                scene::Scene::create(resources, {.root = options.root,
                                                 .size = parse_size(options.size),
                                                 .output = Transform::scale(scale, scale),
                                                 .animated = false}));
  scene.customize(customizations);
  displaylist::Patch patch;
  scene.resolve({}, patch);
  SL_TRY(check_problems(options.paths.design, scene.take_problems()));
  for (const std::string& note : scene.unused_names())
    log_warning("{}: {}", options.customize, note);

  SL_TRY_ASSIGN(Pixmap picture, blank_picture(options, scene.size()));
  SL_TRY_ASSIGN(const Color background, parse_color(options.background));
  // One picture is drawn sooner than a GPU starts, so "auto" is the CPU.
  const bool on_gpu = options.renderer == "gles";
  render::RendererSettings settings{on_gpu ? render::RendererKind::Gles : render::RendererKind::Cpu,
                                    picture.width, picture.height, background};
  settings.gpu.warms_up = false;
  settings.gpu.patience = std::chrono::minutes(1);
  SL_TRY_ASSIGN(render::Renderer renderer, render::Renderer::create(settings));
  renderer.apply(patch);
  renderer.draw(picture.view(), 0);
  if (on_gpu && !renderer.gpu_counts())
    return fail("the GPU cannot draw '{}'; use --renderer cpu", options.root);
  return assets::write_png(options.output, picture.view());
}

}  // namespace

Command render_command() {
  const auto options = std::make_shared<RenderOptions>();
  const auto check_color = [](const std::string& text) {
    const Result<Color> color = parse_color(text);
    return color ? std::string() : color.error().message;
  };
  scene::ResourcePaths& paths = options->paths;
  return {.name = "render",
          .help = "Draws one frame of a design into a PNG file",
          .arguments = {{"DESIGN", &paths.design, "A .dcf, Figma REST .json or .fig file", true},
                        {"--root", &options->root, "The frame's name or id; `inspect` lists them",
                         true},
                        {"-o,--output", &options->output, "The PNG file to write", true},
                        {.names = "--scale",
                         .value = &options->scale,
                         .help = "Pixels per design unit (default 1)",
                         .check = number_between(0.001, 1000)},
                        {.names = "--size",
                         .value = &options->size,
                         .help = "Lay the root out at WIDTHxHEIGHT design units",
                         .check = check_size},
                        {.names = "--background",
                         .value = &options->background,
                         .help = "A colour such as #ffffff (default: transparent)",
                         .check = check_color},
                        {"--customize", &options->customize, "A JSON file of customizations"},
                        {"--fonts", &paths.font_folders, "A folder of fonts; may be repeated"},
                        {"--fallback-font", &paths.fallback_font, "The family for missing fonts"},
                        {"--images", &paths.image_folder, "A folder of images that the file lacks"},
                        {.names = "--renderer",
                         .value = &options->renderer,
                         .help = "What draws the picture",
                         .choices = {"auto", "cpu", "gles"}}},
          .run = [options] { return render_design(*options); }};
}

}  // namespace steadylight::cli
