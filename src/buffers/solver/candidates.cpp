#include "buffers/solver/candidates.h"

#include <algorithm>
#include <limits>

#include "buffers/solver/fields.h"

namespace steadylight::buffers {
namespace {

bool entry_matches(Format format, std::optional<Modifier> modifier, FormatPair pair) {
  return (format == Format::Any || format == pair.format) &&
         modifier.value_or(pair.modifier) == pair.modifier;
}

void add_entry(Format format, std::optional<Modifier> modifier, Offer& offer) {
  const std::span<const FormatPair> pairs = pairs_with_layout();
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (!entry_matches(format, modifier, pairs[index])) continue;
    offer.matched[index] = true;
    offer.format_named[index] = format != Format::Any;
    offer.modifier_named[index] = modifier.has_value();
  }
}

double cost_of(FormatPair pair, std::span<const FormatCost> costs, Usages usage) {
  const FormatCost* closest = nullptr;
  for (const FormatCost& entry : costs)
    if (entry.pair == pair && usage.includes(entry.usage) &&
        (!closest || entry.usage.size() >= closest->usage.size()))
      closest = &entry;
  return closest ? closest->cost : std::numeric_limits<double>::infinity();
}

}  // namespace

Offer offer_of(const Constraints& constraints) {
  Offer offer;
  for (const ImageConstraints& image : constraints.images)
    add_entry(image.format, modifier_of(image, constraints.usage), offer);
  return offer;
}

Offer offer_of(FormatPair only) {
  Offer offer;
  add_entry(only.format, only.modifier, offer);
  return offer;
}

const ImageConstraints* matching_entry(const Constraints& constraints, FormatPair pair) {
  for (const ImageConstraints& image : constraints.images)
    if (entry_matches(image.format, modifier_of(image, constraints.usage), pair)) return &image;
  return nullptr;
}

std::vector<FormatPair> rank(const PairSet& candidates, std::span<const FormatCost> costs,
                             Usages usage) {
  const std::span<const FormatPair> pairs = pairs_with_layout();
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t index = 0; index < pairs.size(); ++index)
    if (candidates[index]) order.emplace_back(cost_of(pairs[index], costs, usage), index);
  std::ranges::sort(order);
  std::vector<FormatPair> ranked;
  ranked.reserve(order.size());
  for (const auto& [cost, index] : order) ranked.push_back(pairs[index]);
  return ranked;
}

}  // namespace steadylight::buffers
