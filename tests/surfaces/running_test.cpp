// Producers and the real program, on the virtual clock.
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>

#include "base/file.h"
#include "surfaces/surface_app.h"

namespace steadylight::test {
namespace {

/// A forked producer. Its frames have the number of their target refresh as their blue.
class ForkedProducer {
 public:
  /// `before_submit` gets the target, and returns a fence or -1. Without `paced`, no start is
  /// awaited.
  explicit ForkedProducer(const app::SurfaceRequest& request,
                          const std::function<int(std::int64_t)>& before_submit = {},
                          bool paced = true)
      : pid_(fork()) {
    if (pid_ != 0) return;
    const auto produce = [&]() -> Result<> {
      SL_TRY_ASSIGN(auto producer, connect_patiently(request));
      for (std::optional<app::RenderStart> start(std::in_place);;) {
        SL_TRY_ASSIGN(const app::SurfaceBuffer* buffer, producer.acquire(Instant::max()));
        if (paced) {
          SL_TRY_ASSIGN(start, producer.wait_for_start(Instant::max()));
        }
        fill(*buffer, 0x008000 + start->target.refresh);
        SL_TRY(producer.submit(*buffer, before_submit ? before_submit(start->target.refresh) : -1));
      }
    };
    _exit(produce() ? 0 : 1);
  }
  ~ForkedProducer() {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

 private:
  pid_t pid_;
};

std::string surfaces_toml(const std::vector<std::string>& names) {
  std::string toml;
  for (const std::string& name : names) toml += fmt::format("[[surface]]\nnode = '{}'\n", name);
  return toml;
}

std::uint32_t corner_of(const Pixmap& frame, int node) {
  return frame.at(node * kNodeSide + 2, 2);
}

Pixmap run_to_end(const SurfaceApp& app, int frames, const std::vector<std::string>& more = {}) {
  const Outcome outcome = Process(app.command(frames, more)).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return app.last_frame();
}

TEST(Producers, A1080pFrameIsOnScreenAtItsTargetWithBothRenderers) {
  for (const char* renderer : {"cpu", "gles"}) {
    const SurfaceApp app({{"#camera", 0}}, surfaces_toml({"#camera"}));
    const ForkedProducer producer({.tag = "#camera", .width = 1920, .height = 1080, .buffers = 2});
    EXPECT_EQ(corner_of(run_to_end(app, 6, {"--renderer", renderer}), 0), 0xff008005) << renderer;
  }
}

TEST(Producers, NoneThatMisbehavesCostsTheGaugesARefresh) {
  constexpr int kFrames = 40;
  const SurfaceApp app(
      {{"killed", 0}, {"stopped", 1}, {"floods", 2}, {"unsignalled", 3}, {"good", 4}, {"gauge", 5}},
      surfaces_toml({"killed", "stopped", "floods", "unsignalled", "good"}) +
          "[[source]]\nreplay = 'drive.csv'\n[[bind]]\nnode = 'gauge'\nsignal = 'level'\n"
          "meter = { min = 0, max = 64, bar = true }\n");
  std::string drive = "time,signal,value\n";
  for (int frame = 0; frame < kFrames; ++frame)
    drive += fmt::format("{:.4f},level,{}\n", std::max(frame - 0.5, 0.0) / 60, frame + 1);
  app.folder.write("drive.csv", drive);
  const auto small = [](const char* tag) { return app::SurfaceRequest{tag, 16, 16}; };
  const auto raising = [](int signal) {
    return [signal](std::int64_t target) {
      if (target >= 5) raise(signal);
      return -1;
    };
  };
  const ForkedProducer killed(small("killed"), raising(SIGKILL));
  const ForkedProducer stopped(small("stopped"), raising(SIGSTOP));
  const ForkedProducer floods(small("floods"), {}, false);
  const ForkedProducer unsignalled(
      small("unsignalled"), [](std::int64_t target) { return target >= 5 ? eventfd(0, 0) : -1; });
  const ForkedProducer good(small("good"));

  const Pixmap last = run_to_end(app, kFrames, {"--frame-log", app.folder.path("log.csv")});
  for (const int node : {0, 1, 3}) EXPECT_EQ(corner_of(last, node), kNoPictureGround) << node;
  EXPECT_EQ(corner_of(last, 2), 0xff008000);
  EXPECT_EQ(corner_of(last, 4), 0xff008000 + kFrames - 1);
  EXPECT_EQ(last.at(5 * kNodeSide + kFrames - 1, 2), 0xffffff00);
  EXPECT_EQ(last.at(5 * kNodeSide + kFrames, 2), 0xff000000);
  // The virtual display has shown one frame at each refresh, and dropped none.
  const std::string log = read_file(app.folder.path("log.csv"), 1 << 20).value();
  for (int refresh = 0; refresh < kFrames; ++refresh)
    EXPECT_NE(log.find(fmt::format(",{},{},{},", refresh + 1, refresh, refresh)), std::string::npos)
        << refresh;
}

TEST(Producers, ASurfaceMayLieUnderATelltaleButNotOverOne) {
  const std::string toml = surfaces_toml({"#camera"}) +
                           "[[bind]]\nnode = 'telltale/brake'\nvisible = 'true'\n"
                           "[[bind]]\nnode = '#camera'\nvisible = 'false'\n";
  const auto check = [](const SurfaceApp& app) {
    return run_program({"check", app.folder.path("app.toml")});
  };
  EXPECT_EQ(check({{{"#camera", 0}, {"telltale/brake", 0.5}}, toml}).err, "");
  const Outcome over = check({{{"telltale/brake", 0.5}, {"#camera", 0}}, toml});
  EXPECT_EQ(over.status, 1);
  EXPECT_NE(over.err.find("would cover"), std::string::npos) << over.err;
}

TEST(Producers, ASurfaceThatMovesOverATelltaleGoesDark) {
  const SurfaceApp app({{"telltale/brake", 0}, {"#camera", 1}},
                       surfaces_toml({"#camera"}) +
                           "[[bind]]\nnode = 'telltale/brake'\nvisible = 'true'\n[[source]]\n"
                           "replay = 'drive.csv'\n[[bind]]\nnode = '#camera'\nmove_x = 'shift'\n");
  app.folder.write("drive.csv", "time,signal,value\n0,shift,0\n0.03,shift,-40\n0.2,shift,-40\n");
  const ForkedProducer producer({"#camera", 16, 16});
  const Pixmap last = run_to_end(app, 6);
  EXPECT_EQ(last.at(50, 30), 0xffffff00);
  EXPECT_EQ(last.at(70, 30), 0xff000000);
}

// It is first, so that GStreamer has listed its plug-ins before a run waits for it.
TEST(Camera, SaysWhatIsWrongWithASource) {
  const ScratchFolder folder;
  for (const auto& [source, cause] :
       {std::pair<std::vector<std::string>, std::string>{{folder.path("none")}, "No such file"},
        {{"/dev/null"}, "no V4L2 capture device"},
        {{folder.write("notes.txt", "no video at all")}, "notes.txt"},
        {{"--pipeline", "nosuchsrc"}, "nosuchsrc"}}) {
    std::vector<std::string> words{"camera"};
    words.insert(words.end(), source.begin(), source.end());
    const Outcome outcome = run_program(words);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_NE(outcome.err.find(cause), std::string::npos) << outcome.err;
  }
}

TEST(Camera, PlaysAPipelineAtItsOwnRateFittedAndMirrored) {
  // Colour bars that move by one bar to the left with each frame. The first is white, the next
  // yellow.
  const std::string toml =
      surfaces_toml({"#camera"}) +
      "fit = 'contain'\nmirror = true\npipeline = 'videotestsrc pattern=smpte100 "
      "horizontal-speed=16 ! video/x-raw,width=112,height=56,framerate=24/1'\n";
  const SurfaceApp app({{"#camera", 0}}, toml);
  // At 24 frames a second, frames 1 and 2 start at refreshes 3 and 5.
  for (const auto& [refresh, bar] :
       {std::pair{2, 0xffffffU}, {3, 0xffff00}, {4, 0xffff00}, {5, 0x00ffff}}) {
    const Pixmap last = run_to_end(app, refresh + 1);
    EXPECT_TRUE(is_near(last.at(60, 32), bar, 3)) << refresh;
    EXPECT_EQ(last.at(32, 8), 0xff000000);
  }
}

TEST(Camera, LoopsAVideoFileFromAnotherProcess) {
  const SurfaceApp app({{"#camera", 0}}, surfaces_toml({"#camera"}));
  const Process camera({program_path(), "camera", source_path("examples/cluster/rear-view.ogv")});
  EXPECT_TRUE(is_near(run_to_end(app, 220).at(32, 60), 0x464950, 16));
}

TEST(Examples, TheCarIsDrawnByItsOwnGlesContext) {
  const SurfaceApp app({{"#cluster/3d-car", 0}}, surfaces_toml({"#cluster/3d-car"}));
  // With a cold shader cache, the driver may take longer than a run waits.
  std::uint32_t body = 0;
  for (int tries = 0; tries < 5 && (body & 0xff) <= 2 * (body >> 16 & 0xff); ++tries) {
    Process running(app.command(2));
    ASSERT_TRUE(connect_patiently({"", 1, 1}).error().refused);
    const Process car({CAR_EXAMPLE});
    ASSERT_EQ(running.wait().status, 0);
    body = app.last_frame().at(32, 36);
  }
  EXPECT_GT(body & 0xff, 2 * (body >> 16 & 0xff));
}

}  // namespace
}  // namespace steadylight::test
