#pragma once

#include <optional>
#include <span>

#include "buffers/solver/fields.h"
#include "steadylight/buffers/solver.h"

namespace steadylight::buffers {

/// What a Demand is judged against.
struct Trial {
  const Platform* platform = nullptr;
  const Settings* existing = nullptr;  ///< Set for joiners.
  std::optional<FormatPair> pair;      ///< Empty for plain bytes, and before a format is picked.
};

/// The checks that depend only on a Demand, in order.
inline constexpr Check kMemoryChecks[] = {Check::NoCount, Check::Count, Check::Size, Check::Domain,
                                          Check::Heap};
inline constexpr Check kPlainChecks[] = {Check::NoSize, Check::Limit};
inline constexpr Check kImageChecks[] = {
    Check::ColorSpace, Check::NoColorSpace, Check::NoSize,    Check::Width,   Check::Height,
    Check::Stride,     Check::Pixels,       Check::ImageSize, Check::Narrows, Check::Limit};

/// Runs one of those checks alone.
bool fails(Check check, const Demand& demand, const Trial& trial);
std::optional<Check> first_failure(std::span<const Check> checks, const Demand& demand,
                                   const Trial& trial);

/// For a demand that passed every check.
Settings settle(const Demand& demand, const Trial& trial, Usages usage);

/// A participant that demands exactly `settings`.
Demand demand_exactly(const Settings& settings, const Platform& platform);

/// One bit for each of the platform's heaps that is among `names`.
std::uint64_t heap_mask(std::span<const std::string> names, const Platform& platform);

}  // namespace steadylight::buffers
