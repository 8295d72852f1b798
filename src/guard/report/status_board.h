#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "steadylight/base/clock.h"
#include "steadylight/base/result.h"

namespace steadylight::signals {
class SignalTable;
}

namespace steadylight::guard {

/// "renderer" for index 0, then "renderer2" and so on.
std::string numbered_role(std::string_view role, std::size_t index);

enum class SafeScreenState : std::uint8_t { Preparing, Ready, Shown, Unavailable };

/// What `steadylight status` shows. The supervisor writes it, and any child can read it. Copies are
/// the same board.
class StatusBoard {
 public:
  /// Times are given from `start` on.
  static Result<StatusBoard> create(Instant start);

  /// Each process after a role's first counts as a restart.
  void note_process(std::string_view role, int pid) const;
  void note_end(std::string_view role) const;
  /// A renderer's frame has reached a display, `late` or at the refresh that it was made for.
  void note_frame(std::size_t display, bool late) const;
  void note_safe_screen(SafeScreenState state) const;
  void note_fault(std::string_view text, Instant time) const;

  /// One line.
  std::string json(const signals::SignalTable& table, Instant now) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace steadylight::guard
