#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace steadylight {

/// What vector code is compiled for. All give the same bytes.
enum class InstructionSet : std::uint8_t { Avx512, Avx2, Sse4, Neon };

std::string_view name_of(InstructionSet set);

/// Those that this processor can run, the fastest first.
std::span<const InstructionSet> instruction_sets();

/// The one of them that STEADYLIGHT_INSTRUCTION_SET names, or else the fastest.
InstructionSet default_instruction_set();

}  // namespace steadylight

/// The address of the NAME that Highway compiled for `set`.
#define SL_FOR_SET(set, NAME)                                              \
  (std::array<decltype(&HWY_STATIC_DISPATCH(NAME)), 4>{                    \
      HWY_CHOOSE_AVX3(NAME), HWY_CHOOSE_AVX2(NAME), HWY_CHOOSE_SSE4(NAME), \
      HWY_CHOOSE_NEON(NAME)}[static_cast<std::size_t>(set)])
