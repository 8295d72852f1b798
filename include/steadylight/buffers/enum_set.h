#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace steadylight::buffers {

/// A set of enumerators whose values are below 32.
template <typename Enum>
struct EnumSet {
  std::uint32_t bits = 0;

  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) insert(member);
  }

  constexpr void insert(Enum member) { bits |= bit(member); }
  constexpr bool contains(Enum member) const { return (bits & bit(member)) != 0; }
  constexpr bool includes(EnumSet other) const { return (other.bits & ~bits) == 0; }
  constexpr bool intersects(EnumSet other) const { return (other.bits & bits) != 0; }
  constexpr bool empty() const { return bits == 0; }
  constexpr int size() const { return std::popcount(bits); }
  /// The lowest member. The set must not be empty.
  constexpr Enum first() const { return static_cast<Enum>(std::countr_zero(bits)); }

  constexpr EnumSet operator|(EnumSet other) const { return from_bits(bits | other.bits); }
  constexpr EnumSet operator&(EnumSet other) const { return from_bits(bits & other.bits); }
  constexpr EnumSet operator-(EnumSet other) const { return from_bits(bits & ~other.bits); }
  bool operator==(const EnumSet&) const = default;

  /// Every enumerator from the first up to `last`.
  static constexpr EnumSet up_to(Enum last) { return from_bits((bit(last) << 1) - 1); }

 private:
  static constexpr std::uint32_t bit(Enum member) { return 1U << static_cast<unsigned>(member); }
  static constexpr EnumSet from_bits(std::uint32_t raw) {
    EnumSet set;
    set.bits = raw;
    return set;
  }
};

}  // namespace steadylight::buffers
