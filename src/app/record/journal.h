#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "steadylight/base/clock.h"
#include "steadylight/base/result.h"

namespace steadylight::app {

/// The latest entries of one writer at a time, in a ring that children share and that outlives
/// them. A writer that is killed leaves the earlier entries whole. Create it before any fork;
/// copies are the same journal.
class Journal {
 public:
  static constexpr std::size_t kMaxBytes = std::size_t{8} << 20;

  static Result<Journal> create();

  // For the writer. None allocates.
  /// Only the first call counts. Entries before it, and those over half the size, are dropped.
  void set_size(std::size_t bytes) const;
  std::size_t size() const;
  /// Spares this process the page faults of its first lap.
  void touch_pages() const;
  void append(std::string_view entry) const;
  /// An entry at which a copy may begin. One that is `preferred` wins over an older one.
  void append_start(std::string_view entry, Instant time, bool preferred) const;

  /// Counts all bytes so far.
  std::uint64_t end() const;
  /// The entries before `end`, from the last start that is not after `wanted`, or as near to that
  /// as is left. Empty if no start is. The writer may go on meanwhile.
  std::string copy(std::uint64_t end, Instant wanted) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace steadylight::app
