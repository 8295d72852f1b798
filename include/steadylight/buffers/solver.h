#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/buffers/constraints.h"
#include "steadylight/buffers/fault.h"
#include "steadylight/buffers/settings.h"

namespace steadylight::buffers {

struct HeapInfo {
  std::string name;
  Domains domains = kAllDomains;
  bool contiguous = false;
  bool secure = false;
};

/// Ranks a pair, lowest cost first, where the participants have all of `usage`.
struct FormatCost {
  FormatPair pair;
  Usages usage;
  double cost = 0;
};

struct Platform {
  std::vector<HeapInfo> heaps = {HeapInfo{.name = "system"}};  ///< In order of preference.
  std::vector<FormatCost> format_costs;
};

/// Borrows both members for the call.
struct Participant {
  std::string_view name;
  const Constraints* constraints = nullptr;  ///< Null restricts nothing.
};

/// Finds the settings that suit every participant, or says who conflicts. A pure function.
Outcome<Settings> negotiate(std::span<const Participant> participants, const Platform& platform);

}  // namespace steadylight::buffers
