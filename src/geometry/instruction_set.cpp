#include "geometry/instruction_set.h"

#include <array>

#include "base/environment.h"

namespace steadylight {

std::string_view name_of(InstructionSet set) {
  constexpr std::array<std::string_view, 4> kNames{"avx512", "avx2", "sse4", "neon"};
  return kNames[static_cast<std::size_t>(set)];
}

std::span<const InstructionSet> instruction_sets() {
  using enum InstructionSet;
#ifdef __x86_64__
  static constexpr std::array kSets{Avx512, Avx2, Sse4};
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("fma"))
    return std::span(kSets).subspan(2);
  if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512bw"))
    return std::span(kSets).subspan(1);
#else
  static constexpr std::array kSets{Neon};
#endif
  return kSets;
}

InstructionSet default_instruction_set() {
  const std::string wanted = environment_variable("STEADYLIGHT_INSTRUCTION_SET");
  for (const InstructionSet set : instruction_sets())
    if (name_of(set) == wanted) return set;
  return instruction_sets().front();
}

}  // namespace steadylight
