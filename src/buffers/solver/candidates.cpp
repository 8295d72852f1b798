#include "buffers/solver/candidates.h"

#include <algorithm>
#include <limits>

namespace steadylight::buffers {
namespace {

bool entry_matches(Format format, std::optional<Modifier> modifier, FormatPair pair) {
  return (format == Format::Any || format == pair.format) &&
         modifier.value_or(pair.modifier) == pair.modifier;
}

/// The pairs that have each format, or each modifier.
template <auto member, typename Key>
PairSet pairs_with(Key key) {
  static const std::map<Key, PairSet> index = [] {
    std::map<Key, PairSet> sets;
    std::size_t bit = 0;
    for (const FormatPair pair : pairs_with_layout()) sets[pair.*member].set(bit++);
    return sets;
  }();
  const auto found = index.find(key);
  return found == index.end() ? PairSet() : found->second;
}

void add_entry(Format format, std::optional<Modifier> modifier, Offer& offer) {
  PairSet matched = PairSet().set();
  if (format != Format::Any) matched &= pairs_with<&FormatPair::format>(format);
  if (modifier) matched &= pairs_with<&FormatPair::modifier>(*modifier);
  offer.matched |= matched;
  if (format != Format::Any) offer.format_named |= matched;
  if (modifier) offer.modifier_named |= matched;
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

ImageDemands::ImageDemands(std::span<const FormatPair> candidates) {
  for (const FormatPair pair : candidates)
    for (const Pattern& pattern : patterns_matching(pair)) merged_.try_emplace(pattern);
}

void ImageDemands::add(const Constraints& constraints) {
  for (const ImageConstraints& image : constraints.images) {
    const auto found = merged_.find({image.format, modifier_of(image, constraints.usage)});
    if (found == merged_.end()) continue;
    for_each_image_demand(
        image, [&](Field field, std::uint32_t value) { found->second.add(field, value); });
  }
}

Demand ImageDemands::of(FormatPair candidate) const {
  Demand demand;
  for (const Pattern& pattern : patterns_matching(candidate)) demand.add(merged_.at(pattern));
  return demand;
}

std::array<ImageDemands::Pattern, 4> ImageDemands::patterns_matching(FormatPair pair) {
  return {{{pair.format, pair.modifier},
           {pair.format, std::nullopt},
           {Format::Any, pair.modifier},
           {Format::Any, std::nullopt}}};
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
