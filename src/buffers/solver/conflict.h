#pragma once

#include <span>
#include <string>

#include "buffers/solver/checks.h"
#include "buffers/solver/malformed.h"

namespace steadylight::buffers {

/// One field that one participant set.
struct Term {
  const Participant* owner = nullptr;
  Field field = Field::Camping;
  std::uint64_t value = 0;
};

/// Words the failure of `check`, for which `blamed` are to blame.
Fault conflict_fault(Check check, std::span<const Term> blamed, const Trial& trial);
Fault malformed_fault(std::string_view participant, const Flaw& flaw);

/// All that a participant asks for, on one line.
std::string describe(const Constraints& constraints);

}  // namespace steadylight::buffers
