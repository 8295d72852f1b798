#pragma once

#include <sys/types.h>

#include <string>

#include "steadylight/base/owned_fd.h"
#include "steadylight/base/result.h"

namespace steadylight::signals {

/// Where an app listens, and its clients look, without `--socket`.
std::string default_socket_path();

/// An app's listening socket, open to its own user and group. Make it before any fork, so that it
/// outlives a restart of the reader. The process that made it removes the file.
class Listener {
 public:
  /// Replaces the socket of an app that is gone. Fails if one still listens there.
  static Result<Listener> open(const std::string& path);

  Listener(Listener&&) = default;
  Listener& operator=(Listener&&) = delete;
  ~Listener();

  int fd() const { return fd_.get(); }

 private:
  Listener(OwnedFd fd, std::string path);

  OwnedFd fd_;
  std::string path_;
  pid_t owner_;
};

}  // namespace steadylight::signals
