#pragma once

#include <cstdint>

namespace steadylight::buffers {

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t divisor) {
  return divide_up(value, divisor) * divisor;
}

/// Stops at a value that is past every limit, and of which a few can still be added up.
constexpr std::uint64_t capped_product(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t kCap = std::uint64_t{1} << 60;
  return a != 0 && b > kCap / a ? kCap : a * b;
}

}  // namespace steadylight::buffers
