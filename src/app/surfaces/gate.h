#pragma once

#include <sys/types.h>

#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "app/surfaces/session.h"
#include "base/doorbell.h"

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
  /// Never blocks: the buffer service is asked on another thread, for one producer at a time.
  void step(const Admit& admit);

 private:
  struct Door {
    std::string path;
    OwnedFd listener;
    Instant retry;
    bool complained = false;
  };

  /// It may register, and waits for its pool.
  struct Applicant {
    OwnedFd socket;
    std::size_t surface = 0;
    Registration wanted;
  };

  void open(Door& door) const;
  /// Returns whether the newcomer is done with.
  bool hear(OwnedFd& newcomer, const Admit& admit);
  void negotiate(const Admit& admit);
  void answer(Applicant applicant, Result<SurfacePool> pool, const Admit& admit);
  void refuse(int socket, const Error& cause);
  Result<std::size_t> surface_for(const Registration& wanted, int socket) const;

  const GateSettings& settings_;
  std::vector<Door> doors_;
  /// They have not registered yet.
  std::deque<OwnedFd> newcomers_;
  Instant next_accept_;
  std::string last_refusal_;
  std::deque<Applicant> applicants_;
  Doorbell negotiation_bell_;
  std::atomic<bool> negotiated_ = false;
  /// For the first applicant. It is last, so that its thread ends first.
  std::future<Result<SurfacePool>> negotiation_;
};

}  // namespace steadylight::app
