#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "buffers/solver/formats.h"
#include "steadylight/buffers/solver.h"

namespace steadylight::buffers {

/// One bit for each of pairs_with_layout().
using PairSet = std::bitset<kPairsWithLayout>;

/// The pairs that one participant's `images` match.
struct Offer {
  PairSet matched;
  PairSet format_named;  ///< Those whose entry does not say "any" for it.
  PairSet modifier_named;
};

Offer offer_of(const Constraints& constraints);
Offer offer_of(FormatPair only);

/// Null if the participant has no entry for the pair.
const ImageConstraints* matching_entry(const Constraints& constraints, FormatPair pair);

/// Best first.
std::vector<FormatPair> rank(const PairSet& candidates, std::span<const FormatCost> costs,
                             Usages usage);

}  // namespace steadylight::buffers
