// The real program on desktops of the test's own: Xvfb and Weston.

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <sstream>

#include "assets/image/decode.h"
#include "base/file.h"
#include "base/matching_paths.h"
#include "demo_runs.h"
#include "rig.h"

namespace steadylight::present {
namespace {

/// An X server whose screen is a file.
class XServer {
 public:
  XServer()
      : server_({"Xvfb", "-displayfd", "2", "-screen", "0", "800x300x24", "-nocursor", "-noreset",
                 "-nolisten", "tcp", "-fbdir", folder_.path()}) {
    EXPECT_TRUE(eventually([&] { return !number().empty(); })) << server_.errors();
  }
  XServer(const XServer&) = delete;
  XServer& operator=(const XServer&) = delete;
  ~XServer() { stop(); }

  void stop() {
    if (std::exchange(stopped_, true)) return;
    kill(server_.pid(), SIGTERM);
    server_.wait();
  }

  Words client(const Words& command) const {
    return Words{"env", "-u", "WAYLAND_DISPLAY", "DISPLAY=:" + number()} + command;
  }

  int xdotool(const std::string& window, const Words& steps) const {
    return test::Process(
               client(Words{"xdotool", "search", "--sync", "--onlyvisible", "--name", window} +
                      steps))
        .wait()
        .status;
  }

  /// The pixels end the XWD file.
  Pixmap picture(const PixelRect& area) const {
    const std::string file = must(read_file(folder_.path("Xvfb_screen0"), 1 << 24));
    const char* pixels = file.data() + file.size() - 800 * 300 * 4;
    Pixmap part(area.width(), area.height());
    for (int y = 0; y < part.height; ++y) {
      std::memcpy(&part.at(0, y), pixels + ((area.top + y) * 800 + area.left) * 4, part.width * 4);
    }
    for (std::uint32_t& pixel : part.pixels) pixel |= 0xff000000;
    return part;
  }

 private:
  /// The line of its messages that is only a number.
  std::string number() const {
    std::istringstream lines(server_.errors());
    for (std::string line; std::getline(lines, line);) {
      if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos) return line;
    }
    return "";
  }

  test::ScratchFolder folder_;
  test::Process server_;
  bool stopped_ = false;
};

TEST(Window, OnX11ItShowsTheVirtualPictureAtEachSizeAndEndsWithTheServer) {
  XServer server;
  test::Process demo(server.client(held_demo("window", {"--mode", "640x240"})));
  ASSERT_TRUE(logs(demo, "holding"));
  const Pixmap small = virtual_picture({"--mode", "640x240"});
  EXPECT_TRUE(eventually([&] { return server.picture({80, 30, 720, 270}) == small; }));
  EXPECT_EQ(matching_paths(fmt::format("/proc/{}/task/*", demo.pid())).size(), 1)
      << "the supervisor must be able to fork";

  ASSERT_EQ(server.xdotool("steadylight", {"windowmove", "0", "0", "windowsize", "800", "280"}), 0);
  const Pixmap large = virtual_picture({"--mode", "800x280"});
  EXPECT_TRUE(eventually([&] { return server.picture({0, 0, 800, 280}) == large; }));

  server.stop();
  const test::Outcome outcome = demo.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_NE(outcome.err.find("the window's connection was lost"), std::string::npos);
}

TEST(Window, OnX11KeysReachTheProgram) {
  const XServer server;
  test::Process example(server.client({PACING_EXAMPLE, "--output", "window", "--seconds", "100"}));
  const Instant began = monotonic_now();
  EXPECT_TRUE(
      eventually([&] { return server.picture({400, 150, 401, 151}).pixels[0] == 0xff101418; }));
  ASSERT_EQ(server.xdotool("pacing", {"windowfocus", "--sync", "key", "--window", "0", "q"}), 0);
  EXPECT_EQ(example.wait().status, 0);
  EXPECT_LT(monotonic_now() - began, std::chrono::seconds(99)) << "the key did not end it";
}

// Weston's headless back end has no input seat, which SDL 2.26 needs, so it runs inside Xvfb.
TEST(Window, OnWaylandItDrawsTheRealPixelsOfAHiDpiScreen) {
  const XServer server;
  test::Process(server.client({"xdotool", "mousemove", "799", "299"})).wait();
  const test::ScratchFolder folder;
  const std::string sockets = "XDG_RUNTIME_DIR=" + folder.path();
  const test::Process weston(
      server.client({sockets, "weston", "--no-config", "--socket=test", "--backend=x11-backend.so",
                     "--use-pixman", "--shell=kiosk-shell.so", "--width=400", "--height=140",
                     "--scale=2", "--idle-time=0"}));
  ASSERT_TRUE(eventually([&] { return access(folder.path("test").c_str(), F_OK) == 0; }))
      << weston.errors();
  const test::Process demo(Words{"env", "-u", "DISPLAY", "WAYLAND_DISPLAY=test", sockets} +
                           held_demo("window", {}));
  ASSERT_TRUE(logs(demo, "holding"));
  const Pixmap expected = virtual_picture({"--mode", "800x280"});
  EXPECT_TRUE(eventually([&] { return server.picture({0, 0, 800, 280}) == expected; }));
}

TEST(Window, WithNoDesktopItSaysSo) {
  const test::Outcome outcome =
      test::Process(Words{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"} +
                    held_demo("window", {}))
          .wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_NE(outcome.err.find("there is no desktop"), std::string::npos) << outcome.err;
}

}  // namespace
}  // namespace steadylight::present
