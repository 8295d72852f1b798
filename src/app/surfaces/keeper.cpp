#include "app/surfaces/keeper.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/log.h"
#include "base/poll.h"
#include "steadylight/buffers/serve.h"

namespace steadylight::app {
namespace {

constexpr Duration kProducerRestartDelay = std::chrono::seconds(1);

struct KeptProcess {
  std::string role;
  std::function<Result<>()> body;
  std::optional<guard::Child> child;
  Instant due;
  std::string last_words;

  /// A camera that stays unplugged is reported once.
  void note_end(const Error& cause) {
    child.reset();
    due = monotonic_now() + kProducerRestartDelay;
    if (std::exchange(last_words, cause.message) != cause.message)
      log_warning("{}; trying again each second", cause.message);
  }
};

/// dma-bufs spare a GPU and a camera their copies.
Result<> serve_surface_buffers(const std::string& socket) {
  return buffers::serve(
      {.socket_path = socket, .heaps = {buffers::open_udmabuf_heap() ? "udmabuf" : "system"}});
}

Result<> run_own_camera(const CameraOptions& options) {
  sigset_t none{};
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  return run_camera(options);
}

Result<> keep_running(std::vector<KeptProcess> processes, int stop_fd) {
  for (std::vector<int> fds;;) {
    fds.assign(1, stop_fd);
    Instant due = Instant::max();
    for (KeptProcess& process : processes) {
      if (!process.child && monotonic_now() >= process.due) {
        SL_TRY_ASSIGN(guard::Child child, guard::Child::start(process.role, process.body));
        process.child.emplace(std::move(child));
      }
      fds.push_back(process.child ? process.child->fd() : -1);
      if (!process.child) due = std::min(due, process.due);
    }
    SL_TRY_ASSIGN(const auto readable, wait_for_any(fds, due));
    if (readable[0]) return {};
    for (std::size_t index = 0; index < processes.size(); ++index)
      if (readable[index + 1]) processes[index].note_end(processes[index].child->reap());
  }
}

Result<> be_keeper(const AppSpec& app, const GateSettings& sockets, const std::string& folder) {
  // No producer may inherit the display, its buffers or the signal socket.
  close_range(STDERR_FILENO + 1, ~0U, 0);
  const guard::StopSignals stop;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::vector<KeptProcess> processes;
  if (!app.buffers) {
    processes.push_back(
        {"buffer service", [&] { return serve_surface_buffers(sockets.buffer_service); }});
  }
  for (const SurfaceSpec& surface : app.surfaces) {
    if (!surface.camera) continue;
    const CameraOptions options{*surface.camera, surface.tag(), sockets.private_socket};
    processes.push_back({"camera", [options] { return run_own_camera(options); }});
  }
  Result<> kept = keep_running(std::move(processes), stop.fd());
  unlink(sockets.private_socket.c_str());
  if (!app.buffers) unlink(sockets.buffer_service.c_str());
  rmdir(folder.c_str());
  return kept;
}

}  // namespace

Result<ProducerKeeper> ProducerKeeper::start(const AppSpec& app) {
  std::string folder = runtime_socket_path("steadylight-surfaces") + ".XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return fail_errno(folder);
  GateSettings sockets{.private_socket = folder + "/surfaces",
                       .buffer_service = folder + "/buffers"};
  if (app.buffers) {
    sockets.buffer_service =
        app.buffers->socket.empty() ? buffers::default_socket_path() : app.buffers->socket;
  }
  if (!std::ranges::all_of(app.surfaces, [](const auto& one) { return one.camera.has_value(); }))
    sockets.public_socket = default_surface_socket();
  SL_TRY_ASSIGN(guard::Child child, guard::Child::start("producer keeper", [&] {
                  return be_keeper(app, sockets, folder);
                }));
  return ProducerKeeper(std::move(sockets), std::move(child));
}

}  // namespace steadylight::app
