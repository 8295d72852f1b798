#pragma once

#include <span>
#include <vector>

#include "steadylight/buffers/solver.h"

namespace steadylight::buffers {

/// Buffers that exist already, which joiners must take as they are.
struct Existing {
  const Settings* settings = nullptr;
  std::vector<const Constraints*> admitted;  ///< Of the nodes that have a share in them.
};

struct Negotiation {
  const Platform* platform = nullptr;
  const Existing* existing = nullptr;      ///< Set for joiners.
  std::vector<Fault>* failures = nullptr;  ///< If set, gets the fault of each attempt that fails.
};

/// negotiate(), also for joiners. Adds to `effort` one for each participant and format looked at.
Outcome<Settings> aggregate(std::span<const Participant> participants,
                            const Negotiation& negotiation, std::size_t& effort);

}  // namespace steadylight::buffers
