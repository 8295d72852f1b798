#include "guard/report/status_board.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <span>

#include "base/json_text.h"
#include "guard/process/shared_memory.h"
#include "signals/table/shared_table.h"
#include "signals/table/table.h"

namespace steadylight::guard {

struct StatusBoard::Shared {
  struct Process {
    /// Written before `process_count` takes it in, and never again.
    std::array<char, 32> role{};
    std::atomic<int> pid;
    std::atomic<std::int64_t> restarts;
    std::atomic<bool> running;
  };
  struct LastFault {
    std::array<char, 512> text{};
    Instant time;
  };

  std::span<Process> listed() { return std::span(processes).first(process_count); }
  Process* find(std::string_view role) {
    const auto has_role = [&](const Process& one) { return role == one.role.data(); };
    const auto found = std::ranges::find_if(listed(), has_role);
    return found == listed().end() ? nullptr : &*found;
  }

  Instant start;
  std::atomic<std::size_t> process_count;
  std::atomic<std::int64_t> frames;
  std::atomic<std::int64_t> missed_frames;
  std::atomic<SafeScreenState> safe_screen;
  /// A fault is written to the entry that is not in use, and then counted.
  std::atomic<std::int64_t> faults;
  std::array<LastFault, 2> last_faults;
  std::array<Process, 56> processes;
};

namespace {

constexpr std::array kSafeScreenStateNames{"preparing", "ready", "shown", "unavailable"};

void add_to_list(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

/// Those that something reads, and that have timed out or never came.
std::string stale_signals(const signals::SignalTable& table, Instant now) {
  const signals::Catalogue& catalogue = table.plan().catalogue();
  std::string names;
  for (const signals::SignalId id : catalogue.ids()) {
    if (table.shared().watchers(id) == 0) continue;
    signals::TextBuffer text;
    const signals::Sample sample = table.shared().read(id, text);
    if (!sample.value.has_data || now >= sample.deadline)
      add_to_list(names, json_string(catalogue[id].name));
  }
  return names;
}

}  // namespace

std::string numbered_role(std::string_view role, std::size_t index) {
  return index == 0 ? std::string(role) : fmt::format("{}{}", role, index + 1);
}

Result<StatusBoard> StatusBoard::create(Instant start) {
  StatusBoard board;
  SL_TRY_ASSIGN(board.shared_, make_shared_with_children<Shared>());
  board.shared_->start = start;
  return board;
}

void StatusBoard::note_process(std::string_view role, int pid) const {
  if (Shared::Process* known = shared_->find(role)) {
    if (known->pid.exchange(pid) != pid) ++known->restarts;
    known->running = true;
  } else if (shared_->process_count < shared_->processes.size()) {
    Shared::Process& process = shared_->processes[shared_->process_count];
    role.copy(process.role.data(), process.role.size() - 1);
    process.pid = pid;
    process.running = true;
    ++shared_->process_count;
  }
}

void StatusBoard::note_end(std::string_view role) const {
  if (Shared::Process* known = shared_->find(role)) known->running = false;
}

void StatusBoard::note_frame(std::size_t display, bool late) const {
  if (display == 0) ++shared_->frames;
  if (late) ++shared_->missed_frames;
}

void StatusBoard::note_safe_screen(SafeScreenState state) const {
  shared_->safe_screen = state;
}

void StatusBoard::note_fault(std::string_view text, Instant time) const {
  Shared::LastFault& entry = shared_->last_faults[(shared_->faults + 1) % 2];
  entry = {.time = time};
  text.copy(entry.text.data(), entry.text.size() - 1);
  ++shared_->faults;
}

std::string StatusBoard::json(const signals::SignalTable& table, Instant now) const {
  std::string processes;
  for (const Shared::Process& process : shared_->listed()) {
    add_to_list(processes,
                fmt::format(R"({{"role": "{}", "pid": {}, "restarts": {}, "running": {}}})",
                            process.role.data(), process.pid.load(), process.restarts.load(),
                            process.running.load()));
  }
  const std::int64_t faults = shared_->faults;
  const Shared::LastFault last = shared_->last_faults[faults % 2];
  const std::string last_fault = faults == 0 ? "null"
                                             : fmt::format(R"({{"seconds": {:.3f}, "text": {}}})",
                                                           to_seconds(last.time - shared_->start),
                                                           json_string(last.text.data()));
  return fmt::format(
      R"({{"processes": [{}], "frames": {}, "missed_frames": {}, "stale_signals": [{}], )"
      R"("safe_screen": "{}", "faults": {}, "last_fault": {}}})",
      processes, shared_->frames.load(), shared_->missed_frames.load(), stale_signals(table, now),
      kSafeScreenStateNames[static_cast<std::size_t>(shared_->safe_screen.load())], faults,
      last_fault);
}

}  // namespace steadylight::guard
