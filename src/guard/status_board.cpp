#include "guard/status_board.h"

#include <array>
#include <atomic>

#include "guard/child.h"

namespace steadylight::guard {

constexpr std::array kRoleNames{"supervisor", "reader",    "renderer", "renderer2",
                                "renderer3",  "renderer4", "buffers"};

struct StatusBoard::Shared {
  struct Process {
    std::atomic<int> pid;
    std::atomic<int> restarts;
  };
  std::array<Process, kRoleNames.size()> processes;
  std::atomic<std::int64_t> frames;
};

const char* name_of(ProcessRole role) {
  return kRoleNames[static_cast<std::size_t>(role)];
}

Result<StatusBoard> StatusBoard::create() {
  SL_TRY_ASSIGN(const auto memory, map_shared(sizeof(Shared)));
  StatusBoard board;
  board.shared_ = {memory, new (memory.get()) Shared{}};
  return board;
}

void StatusBoard::note_process(ProcessRole role, int pid) const {
  Shared::Process& process = shared_->processes[static_cast<std::size_t>(role)];
  if (process.pid.exchange(pid) != 0) ++process.restarts;
}

void StatusBoard::note_frame() const {
  ++shared_->frames;
}

std::string StatusBoard::json() const {
  std::string processes;
  for (std::size_t role = 0; role < kRoleNames.size(); ++role) {
    const Shared::Process& process = shared_->processes[role];
    if (process.pid == 0) continue;
    processes += fmt::format(R"({}{{"role": "{}", "pid": {}, "restarts": {}}})",
                             processes.empty() ? "" : ", ", kRoleNames[role], process.pid.load(),
                             process.restarts.load());
  }
  return fmt::format(R"({{"processes": [{}], "frames": {}}})", processes, shared_->frames.load());
}

}  // namespace steadylight::guard
