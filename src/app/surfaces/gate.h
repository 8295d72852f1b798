#pragma once

#include <sys/types.h>

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/surfaces/session.h"

namespace steadylight::app {

struct SurfaceRules {
  std::string tag;
  /// Who may register, besides the app's own user.
  std::vector<uid_t> users;
  Duration timeout{};
};

struct GateSettings {
  std::vector<SurfaceRules> surfaces;
  /// Either may be empty. One that is in use is tried again each second.
  std::string public_socket;
  std::string private_socket;
  std::string buffer_service;
};

/// Listens for producers, and lets in those that may register and whose needs can be met.
class SurfaceGate {
 public:
  using Admit = std::function<void(std::size_t surface, SurfaceSession session)>;

  explicit SurfaceGate(const GateSettings& settings);
  SurfaceGate(const SurfaceGate&) = delete;
  SurfaceGate& operator=(const SurfaceGate&) = delete;
  ~SurfaceGate();

  /// Appends what to poll, and returns when to call step() in any case.
  Instant watch(std::vector<int>& fds) const;
  /// Blocks only while the buffer service works.
  void step(const Admit& admit);

 private:
  struct Door {
    std::string path;
    OwnedFd listener;
    Instant retry;
    bool complained = false;
  };

  void open(Door& door) const;
  /// Returns whether the newcomer is done with.
  bool hear(OwnedFd& newcomer, const Admit& admit);
  Result<std::size_t> surface_for(const Registration& wanted, int socket) const;

  const GateSettings& settings_;
  std::vector<Door> doors_;
  /// They have not registered yet.
  std::deque<OwnedFd> newcomers_;
  Instant next_accept_;
  std::string last_refusal_;
};

}  // namespace steadylight::app
