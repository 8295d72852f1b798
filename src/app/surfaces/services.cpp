#include "app/surfaces/services.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "app/spec/app_spec.h"
#include "base/matching_paths.h"
#include "steadylight/buffers/serve.h"

namespace steadylight::app {
namespace {

constexpr const char* kHubSocketName = "surfaces";
constexpr const char* kServiceSocketName = "buffers";

/// Empty if a running app holds it.
OwnedFd lock_socket_folder(const std::string& path) {
  OwnedFd folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  return flock(folder.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(folder) : OwnedFd();
}

void remove_socket_folder(const OwnedFd& folder, const std::string& path) {
  for (const char* name : {kHubSocketName, kServiceSocketName}) unlinkat(folder.get(), name, 0);
  rmdir(path.c_str());
}

/// A folder has a socket only once it is locked, so none that is just being made is taken.
void remove_folders_of_killed_apps(const std::string& stem) {
  for (const std::string& socket : matching_paths(stem + ".*/*")) {
    const std::string path = socket.substr(0, socket.rfind('/'));
    if (const OwnedFd folder = lock_socket_folder(path)) remove_socket_folder(folder, path);
  }
}

/// No producer may inherit the display, its buffers or the signal socket.
void drop_inheritance() {
  close_range(STDERR_FILENO + 1, ~0U, 0);
  sigset_t none{};
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

/// dma-bufs spare a GPU and a camera their copies.
Result<> serve_surface_buffers(const std::string& socket) {
  drop_inheritance();
  return buffers::serve(
      {.socket_path = socket, .heaps = {buffers::open_udmabuf_heap() ? "udmabuf" : "system"}});
}

Result<> run_own_camera(const CameraOptions& options) {
  drop_inheritance();
  return run_camera(options);
}

}  // namespace

Result<std::shared_ptr<const SurfaceServices>> SurfaceServices::create(const AppSpec& app) {
  if (app.surfaces.empty()) return nullptr;
  const std::string stem = runtime_socket_path("steadylight-surfaces");
  remove_folders_of_killed_apps(stem);
  auto services = std::make_shared<SurfaceServices>();
  std::string& folder = services->folder_ = stem + ".XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return fail_errno(folder);
  services->folder_lock_ = lock_socket_folder(folder);
  services->owner_ = getpid();

  GateSettings& sockets = services->sockets_;
  sockets.private_socket = folder + "/" + kHubSocketName;
  if (!std::ranges::all_of(app.surfaces, [](const auto& one) { return one.camera.has_value(); }))
    sockets.public_socket = default_surface_socket();
  if (app.buffers) {
    sockets.buffer_service =
        app.buffers->socket.empty() ? buffers::default_socket_path() : app.buffers->socket;
  } else {
    sockets.buffer_service = folder + "/" + kServiceSocketName;
    services->processes_.push_back(
        {"surface-buffers", std::bind_front(serve_surface_buffers, sockets.buffer_service)});
  }
  for (const SurfaceSpec& surface : app.surfaces) {
    if (!surface.camera) continue;
    const CameraOptions options{*surface.camera, surface.tag(), sockets.private_socket};
    services->processes_.push_back({"camera", std::bind_front(run_own_camera, options)});
  }
  return services;
}

SurfaceServices::~SurfaceServices() {
  if (owner_ == getpid()) remove_socket_folder(folder_lock_, folder_);
}

}  // namespace steadylight::app
