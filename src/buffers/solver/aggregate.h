#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "buffers/solver/candidates.h"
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

/// The constraints that were found to be well formed, so that the next combination of a tree need
/// not look at them again.
using KnownOffers = std::unordered_map<const Constraints*, Offer>;

/// negotiate(), also for joiners.
Outcome<Settings> aggregate(std::span<const Participant> participants,
                            const Negotiation& negotiation, KnownOffers& known);

}  // namespace steadylight::buffers
