#include "signals/socket/listener.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/unix_socket.h"

namespace steadylight::signals {

std::string default_socket_path() {
  return runtime_socket_path("steadylight");
}

Listener::Listener(OwnedFd fd, std::string path)
    : fd_(std::move(fd)), path_(std::move(path)), owner_(getpid()) {}

Result<Listener> Listener::open(const std::string& path) {
  // The file starts closed to all others, since its folder may give it another group.
  const mode_t mask = umask(0177);
  Result<OwnedFd> fd = listen_for_streams(path);
  umask(mask);
  if (!fd) return Failure(fd.error());
  Listener listener(std::move(*fd), path);
  if (lchown(path.c_str(), geteuid(), getegid()) != 0 || chmod(path.c_str(), 0660) != 0)
    return fail_errno(path);
  return listener;
}

Listener::~Listener() {
  if (fd_ && getpid() == owner_) unlink(path_.c_str());
}

}  // namespace steadylight::signals
