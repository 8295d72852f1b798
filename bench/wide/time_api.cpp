// Times one design or app through the library, and prints a JSON object of CPU microseconds.
// main.py runs it; the usage text below is for profiling by hand.
#include <fmt/format.h>

#include <ctime>
#include <random>

#include "assets/image/png_writer.h"
#include "cairo_list.h"
#include "displaylist/video_frame.h"
#include "render/cpu/cpu_renderer.h"
#include "scene/scene.h"
#include "steadylight/app/simulation.h"

namespace steadylight {
namespace {

using namespace displaylist;

constexpr std::string_view kUsage =
    R"(usage: time_api app APP.toml frames=N
       time_api open DESIGN root=NAME [fonts=DIR] [images=DIR]
       time_api redraw DESIGN root=NAME frames=N [fonts=DIR] [images=DIR] [scale=N] [slide=1]
                [video=nv12|yuyv] [cairo=FRAMES] [png=PREFIX])";

/// The KEY=VALUE words. A missing key is empty.
using Options = std::map<std::string, std::string>;

double number(const std::string& text, double otherwise) {
  return text.empty() ? otherwise : std::stod(text);
}

template <typename Work>
double cpu_micros(Work work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
  };
  const double start = now();
  work();
  return now() - start;
}

Result<> time_app(const std::string& path, Options& options) {
  const app::Definition definition{.toml_path = path};
  SL_TRY_ASSIGN(auto simulation, app::Simulation::start(definition));
  const Pixmap first = simulation.picture();
  bool changed = false;
  std::vector<double> times(static_cast<std::size_t>(number(options["frames"], 1)));
  for (double& time : times) {
    Result<> advanced;
    time = cpu_micros([&] {
      advanced = simulation.advance();
      simulation.picture();
    });
    SL_TRY(advanced);
    changed = changed || simulation.picture() != first;
  }
  if (!changed) return fail("{}: the picture never changed, so nothing was timed", path);
  fmt::print("{{\"ours\": [{:.1f}]}}\n", fmt::join(times, ","));
  return {};
}

struct Opened {
  scene::Scene scene;
  Patch patch;
};

Result<Opened> open_design(const std::string& path, Options& options) {
  scene::ResourcePaths paths{.design = path, .image_folder = options["images"]};
  paths.font_folders = {options["fonts"]};
  paths.fallback_font = "Inter";
  SL_TRY_ASSIGN(const auto resources, scene::Resources::open(paths));
  const auto scale = static_cast<float>(number(options["scale"], 1));
  SL_TRY_ASSIGN(auto scene,
                scene::Scene::create(resources, {.root = options["root"],
                                                 .output = Transform::scale(scale, scale)}));
  Opened opened{std::move(scene)};
  opened.scene.resolve({}, opened.patch);
  return opened;
}

/// From the file to its first display list.
Result<> time_opening(const std::string& path, Options& options) {
  std::optional<Result<Opened>> opened;
  const double time = cpu_micros([&] { opened.emplace(open_design(path, options)); });
  SL_TRY(*std::move(opened));
  fmt::print("{{\"ours\": [{:.1f}]}}\n", time);
  return {};
}

/// Puts a frame of noise, of the same size, in place of each image.
void show_video(Patch& patch, VideoFormat format) {
  for (Change& change : patch) {
    auto* set = std::get_if<SetItem>(&change);
    auto* draw = set != nullptr ? std::get_if<Draw>(&set->item) : nullptr;
    auto* paint = draw != nullptr ? std::get_if<ImagePaint>(&draw->paint) : nullptr;
    if (paint == nullptr) continue;
    VideoFrame frame{
        .format = format, .width = paint->image->width, .height = paint->image->height};
    frame.stride = frame.width * (format == VideoFormat::Yuyv ? 2 : 1);
    frame.chroma_offset = frame.stride * frame.height;
    const auto bytes = std::make_shared<std::vector<std::uint8_t>>(frame.chroma_offset * 2);
    std::ranges::generate(*bytes, std::minstd_rand());
    frame.memory = {bytes, reinterpret_cast<const std::byte*>(bytes->data())};
    paint->video = std::make_shared<const VideoFrame>(frame);
  }
}

/// Moves the whole picture, so that no pixel of the last frame serves: by a zoom about its centre,
/// or by whole pixels.
Patch frame_patch(Group root, int frame, Point centre, bool slides) {
  const float zoom = 1 + 0.0004F * static_cast<float>(frame % 100);
  const Transform move = slides ? Transform::translate({static_cast<float>(-(frame % 7)), 0})
                                : Transform::translate(centre) * Transform::scale(zoom, zoom) *
                                      Transform::translate(-centre);
  root.transform = move * root.transform;
  return {SetItem{kRootItem, root}};
}

/// Of a channel, in levels.
double mean_error(const Pixmap& one, const Pixmap& other) {
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < one.pixels.size(); ++i) {
    for (int shift = 0; shift < 24; shift += 8)
      sum += std::abs(static_cast<int>(one.pixels[i] >> shift & 0xff) -
                      static_cast<int>(other.pixels[i] >> shift & 0xff));
  }
  return static_cast<double>(sum) / static_cast<double>(3 * one.pixels.size());
}

/// Both draw the same frames, in turn. Neither's first frame counts.
Result<> time_redrawing(const std::string& path, Options& options) {
  SL_TRY_ASSIGN(Opened opened, open_design(path, options));
  if (!options["video"].empty())
    show_video(opened.patch, options["video"] == "yuyv" ? VideoFormat::Yuyv : VideoFormat::Nv12);
  const Point size = Point{opened.scene.size().width, opened.scene.size().height} *
                     static_cast<float>(number(options["scale"], 1));
  Pixmap ours(static_cast<int>(size.x), static_cast<int>(size.y));
  Pixmap theirs = ours;
  render::CpuRenderer renderer({ours.width, ours.height, {0, 0, 0, 1}});
  DisplayList list;
  CairoList cairo(list, theirs);
  const auto apply_to_list = [&](Patch copy) { list.apply(copy); };
  apply_to_list(opened.patch);
  const Group root = std::get<Group>(list[kRootItem].item);
  renderer.apply(opened.patch);
  renderer.draw(ours.view(), 0);
  const auto frames = static_cast<int>(number(options["frames"], 1));
  const auto cairo_frames = static_cast<int>(number(options["cairo"], 0));
  if (cairo_frames > 0) cairo.draw();

  std::vector<double> our_times;
  std::vector<double> cairo_times;
  for (int frame = 1; frame <= frames; ++frame) {
    Patch patch = frame_patch(root, frame, size * 0.5F, !options["slide"].empty());
    apply_to_list(patch);
    our_times.push_back(cpu_micros([&] {
      renderer.apply(patch);
      renderer.draw(ours.view(), 0);
    }));
    if (frame > frames - cairo_frames && cairo.lacks().empty())
      cairo_times.push_back(cpu_micros([&] { cairo.draw(); }));
  }
  if (!options["png"].empty()) {
    SL_TRY(assets::write_png(options["png"] + "ours.png", ours.view()));
    SL_TRY(assets::write_png(options["png"] + "cairo.png", theirs.view()));
  }
  fmt::print(R"({{"ours": [{:.1f}], "cairo": [{:.1f}], "lacks": "{}", "error": {:.3f}}})"
             "\n",
             fmt::join(our_times, ","), fmt::join(cairo_times, ","), cairo.lacks(),
             mean_error(ours, theirs));
  return {};
}

Result<> time_by(const std::vector<std::string>& words) {
  Options options{{"fonts", "/usr/share/fonts/opentype/inter"}};
  for (const std::string& word : words) {
    if (const std::size_t equals = word.find('='); equals != std::string::npos)
      options[word.substr(0, equals)] = word.substr(equals + 1);
  }
  if (words.size() >= 2 && words[0] == "app") return time_app(words[1], options);
  if (words.size() >= 2 && words[0] == "open") return time_opening(words[1], options);
  if (words.size() >= 2 && words[0] == "redraw") return time_redrawing(words[1], options);
  return fail("{}", kUsage);
}

}  // namespace
}  // namespace steadylight

int main(int argc, char** argv) {
  const auto timed = steadylight::time_by({argv + 1, argv + argc});
  if (!timed) fmt::print(stderr, "{}\n", timed.error().message);
  return timed ? 0 : 1;
}
