#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/surfaces/gate.h"

namespace steadylight::app {

struct AppSpec;

/// What an app's surfaces need that must outlive any one renderer: the cameras that the app names,
/// a buffer service if it names none, and a folder for their sockets. It starts nothing itself.
class SurfaceServices {
 public:
  struct Process {
    /// "camera" or "surface-buffers".
    std::string role;
    /// For a forked child. It closes all that the child inherits, and ends on SIGTERM. It fails
    /// for as long as its device is missing.
    std::function<Result<>()> body;
  };

  /// Null for an app with no surfaces.
  static Result<std::shared_ptr<const SurfaceServices>> create(const AppSpec& app);
  SurfaceServices() = default;
  SurfaceServices(const SurfaceServices&) = delete;
  SurfaceServices& operator=(const SurfaceServices&) = delete;
  /// Removes the folder, in the process that made it.
  ~SurfaceServices();

  const std::vector<Process>& processes() const { return processes_; }
  /// For SurfaceNodes::open_hub.
  const GateSettings& sockets() const { return sockets_; }

 private:
  std::string folder_;
  /// It holds a lock, which tells later runs that the folder is in use.
  OwnedFd folder_lock_;
  pid_t owner_ = 0;
  GateSettings sockets_;
  std::vector<Process> processes_;
};

}  // namespace steadylight::app
