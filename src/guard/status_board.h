#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "steadylight/base/result.h"

namespace steadylight::guard {

enum class ProcessRole : std::uint8_t {
  Supervisor,
  Reader,
  Renderer,
  SecondRenderer,
  ThirdRenderer,
  FourthRenderer,
  Buffers
};

constexpr ProcessRole renderer_role(std::size_t display) {
  return static_cast<ProcessRole>(static_cast<std::size_t>(ProcessRole::Renderer) + display);
}

const char* name_of(ProcessRole role);

/// What `steadylight status` shows. The supervisor writes it, and any child can read it.
class StatusBoard {
 public:
  static Result<StatusBoard> create();

  /// Each process after a role's first counts as a restart.
  void note_process(ProcessRole role, int pid) const;
  void note_frame() const;
  /// One line.
  std::string json() const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace steadylight::guard
