#pragma once

#include <array>
#include <bitset>
#include <map>
#include <span>
#include <vector>

#include "buffers/solver/fields.h"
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

/// What the participants' `images` demand of each candidate. Entries are merged by the format and
/// modifier that they state, so the work is entries plus candidates, and not their product.
class ImageDemands {
 public:
  explicit ImageDemands(std::span<const FormatPair> candidates);

  void add(const Constraints& constraints);
  Demand of(FormatPair candidate) const;

 private:
  using Pattern = std::pair<Format, std::optional<Modifier>>;
  static std::array<Pattern, 4> patterns_matching(FormatPair pair);

  std::map<Pattern, Demand> merged_;
};

/// Best first.
std::vector<FormatPair> rank(const PairSet& candidates, std::span<const FormatCost> costs,
                             Usages usage);

}  // namespace steadylight::buffers
