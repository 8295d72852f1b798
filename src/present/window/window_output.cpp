#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/environment.h"
#include "base/unix_socket.h"
#include "present/output/drivers.h"
#include "present/output/mode_request.h"
#include "present/output/screen.h"
#include "present/window/messages.h"
#include "present/window/viewer.h"

namespace steadylight::present {
namespace {

constexpr std::chrono::seconds kWindowStartLimit(60);

bool has_variable(const char* name) {
  return !environment_variable(name).empty();
}

/// SDL's own list would go on to drivers that take over the console or show nothing.
Result<std::string> desktop_drivers() {
  const bool x11 = has_variable("DISPLAY");
  if (has_variable("WAYLAND_DISPLAY")) return x11 ? "wayland,x11" : "wayland";
  if (x11 || has_variable("SDL_VIDEODRIVER")) return "x11";
  return fail("there is no desktop for a window: neither WAYLAND_DISPLAY nor DISPLAY is set");
}

/// A window in a child process. SDL does not say when a frame appears, so a timer estimates it.
class WindowScreen final : public Screen {
 public:
  WindowScreen(EventLoop& loop, std::size_t index, const Mode& mode)
      : Screen(loop, index, fmt::format("window-{}", index + 1), mode) {}

  ~WindowScreen() override {
    if (viewer_ <= 0) return;
    kill(viewer_, SIGKILL);
    waitpid(viewer_, nullptr, 0);
  }

  buffers::Heap& heap() override { return *heap_; }
  int socket() const { return socket_.get(); }

  Result<> open(const ViewerSettings& settings) {
    SL_TRY_ASSIGN(auto ends, make_packet_pair());
    viewer_ = fork();
    if (viewer_ < 0) return fail_errno("cannot start the window's process");
    if (viewer_ == 0) {
      constexpr int kSocket = 3;
      dup2(ends.second.get(), kSocket);
      close_range(kSocket + 1, ~0U, 0);
      std::signal(SIGINT, SIG_IGN);  // Ctrl-C is for the parent, which then closes the socket.
      run_viewer(kSocket, settings);
    }
    socket_ = std::move(ends.first);
    ends.second.reset();
    SL_TRY_ASSIGN(const bool answered,
                  wait_for(socket(), POLLIN, monotonic_now() + kWindowStartLimit));
    if (!answered) return fail("the desktop opened no window in {} s", kWindowStartLimit.count());
    SL_TRY(read_news());
    return loop().watch(socket());
  }

  Result<> read_news() {
    while (true) {
      WindowNews news;
      SL_TRY_ASSIGN(const Received packet,
                    receive_packet(socket(), std::as_writable_bytes(std::span(&news, 1))));
      if (packet.state == Transfer::WouldBlock) return {};
      if (packet.state == Transfer::Closed) {
        return fail(
            "{}", opened_
                      ? "the window's connection was lost"
                      : "SDL crashed before it opened a window, as version 2.26 does on a Wayland "
                        "compositor with no input seat; give the compositor one, or use X11");
      }
      opened_ = true;
      SL_TRY(handle(news));
    }
  }

 private:
  Result<> handle(const WindowNews& news) {
    using enum WindowNews::Kind;
    using Event = OutputEvent::Kind;
    switch (news.kind) {
      case Failed:
        return fail("cannot show a window: {}", news.text.data());
      case Sized:
        set_mode({std::clamp(news.width, 1, kMaxDisplaySide),
                  std::clamp(news.height, 1, kMaxDisplaySide),
                  news.hertz > 0 ? Rate{news.hertz} : mode().rate, mode().layout});
        break;
      case Taken:
        taken();
        break;
      case Shown:
      case Hidden:
        set_reachable(news.kind == Shown);
        break;
      case KeyDown:
      case KeyUp:
        loop().post(
            {news.kind == KeyDown ? Event::KeyDown : Event::KeyUp, index(), news.text.data()});
        break;
      case Closed:
        loop().post({Event::Closed, index()});
        break;
    }
    return {};
  }

  Result<Answer> submit(const Flight& commit) override {
    const Framebuffer& framebuffer = *commit.framebuffer;
    const ShowRequest request{framebuffer.id, framebuffer.shape, commit.damage};
    SL_TRY_ASSIGN(const Transfer sent, send_packet(socket(), std::as_bytes(std::span(&request, 1)),
                                                   std::array{framebuffer.fd.get()}));
    return sent == Transfer::Done ? Answer::Sent : Answer::Busy;
  }

  std::unique_ptr<buffers::Heap> heap_ = buffers::make_memfd_heap();
  OwnedFd socket_;
  pid_t viewer_ = 0;
  bool opened_ = false;
};

class WindowOutput final : public EventLoop {
 public:
  WindowOutput() : EventLoop(OutputKind::Window, false) {}

  Result<> open(const OutputSettings& settings) {
    SL_TRY_ASSIGN(const std::string drivers, desktop_drivers());
    SL_TRY(open_descriptors());
    for (const DisplaySettings& display : settings.displays) {
      SL_TRY_ASSIGN(const ModeRequest request, read_mode_request(display));
      windows_.push_back(&add_screen<WindowScreen>(request.mode(display.layout)));
      SL_TRY(
          windows_.back()->open({settings.window_title, request.width, request.height, drivers}));
    }
    return {};
  }

 private:
  Result<> on_readable(int fd) override {
    for (WindowScreen* window : windows_) {
      if (window->socket() == fd) return window->read_news();
    }
    return {};
  }

  std::vector<WindowScreen*> windows_;
};

}  // namespace

Result<std::unique_ptr<Output>> open_window_output(const OutputSettings& settings) {
  auto output = std::make_unique<WindowOutput>();
  SL_TRY(output->open(settings));
  return output;
}

}  // namespace steadylight::present
