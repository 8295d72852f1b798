#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/buffers/buffer.h"
#include "steadylight/buffers/fault.h"
#include "steadylight/buffers/settings.h"

// The names that files, messages and logs use.
namespace steadylight::buffers {

/// The names of all enumerators of the argument's type, by value.
std::span<const std::string_view> enum_names(Usage);
std::span<const std::string_view> enum_names(Domain);
std::span<const std::string_view> enum_names(ColorSpace);
std::span<const std::string_view> enum_names(Code);
std::span<const std::string_view> enum_names(Check);
std::span<const std::string_view> enum_names(Access);
std::span<const std::string_view> enum_names(MemoryKind);

template <typename Enum>
std::string_view name_of(Enum value) {
  return enum_names(value)[static_cast<std::size_t>(value)];
}
/// As in drm_fourcc.h, or a hex number.
std::string name_of(Format format);
std::string name_of(Modifier modifier);
std::string name_of(FormatPair pair);

template <typename Enum>
std::vector<std::string> names_in(EnumSet<Enum> set) {
  std::vector<std::string> names;
  for (; !set.empty(); set = set - EnumSet<Enum>{set.first()})
    names.emplace_back(name_of(set.first()));
  return names;
}

/// One line, such as "3 buffers of 4096 bytes from heap system, domain cpu".
std::string describe(const Settings& settings);

}  // namespace steadylight::buffers
