#pragma once

#include <span>
#include <vector>

#include "signals/table/feed.h"
#include "signals/wiring.h"

namespace steadylight::signals {

/// Puts the signals that an app uses from the frames of one source into the table.
class FrameDecoder {
 public:
  /// Borrows both.
  FrameDecoder(std::span<const Route> routes, Feed& feed);

  void decode(const Frame& frame, Instant arrival);
  /// The ids that matter, for the kernel to filter by.
  std::vector<IdFilter> filters() const;

 private:
  struct Tracked {
    /// The same for every id that the route passes.
    std::uint32_t key = 0;
    const Route* route = nullptr;
    std::optional<std::uint64_t> counter;
    /// The J1939 sender that last had a value.
    std::optional<std::uint8_t> sender;
  };

  void follow(Tracked& tracked, const Frame& frame, Instant arrival);

  std::vector<Tracked> routes_;  ///< Sorted by key.
  Feed* feed_;
};

}  // namespace steadylight::signals
