#include "buffers/solver/malformed.h"

#include <bit>

#include "buffers/limits.h"
#include "buffers/solver/fields.h"
#include "buffers/solver/formats.h"
#include "steadylight/buffers/names.h"

namespace steadylight::buffers {
namespace {

constexpr std::uint32_t kMaxOffsetDivisor = 4096;

Flaw too_many(std::string_view field, std::size_t count) {
  return {field, fmt::format("has {} entries, and the limit is {}", count, kMaxListEntries)};
}

std::optional<Flaw> find_memory_flaw(const Constraints& constraints) {
  const Usages usage = constraints.usage;
  const Domains domains = domains_of(constraints);
  const bool cpu = usage.intersects(kCpuUsages);
  const bool only_inaccessible = domains == Domains{Domain::Inaccessible};
  if (usage.empty()) return Flaw{"usage", "is missing or empty"};
  if (usage.contains(Usage::None) && usage.size() > 1)
    return Flaw{"usage", "has none beside another usage"};
  if (constraints.secure && cpu) return Flaw{"secure", "is set with a CPU usage"};
  if (domains.empty()) return Flaw{"domains", "is empty"};
  if (only_inaccessible && cpu) return Flaw{"domains", "has only inaccessible, with a CPU usage"};
  if (constraints.secure && !only_inaccessible)
    return Flaw{"domains", "has cpu or ram, but secure memory is inaccessible"};
  if (constraints.heaps.size() > kMaxListEntries)
    return too_many("heaps", constraints.heaps.size());
  return std::nullopt;
}

bool could_match_same_pair(const ImageConstraints& a, const ImageConstraints& b, Usages usage) {
  const std::optional<Modifier> first = modifier_of(a, usage);
  const std::optional<Modifier> second = modifier_of(b, usage);
  return (a.format == b.format || a.format == Format::Any || b.format == Format::Any) &&
         (first == second || !first || !second);
}

std::optional<Flaw> find_list_flaw(const Constraints& constraints) {
  const std::vector<ImageConstraints>& images = constraints.images;
  if (images.size() > kMaxListEntries) return too_many("images", images.size());
  for (std::size_t later = 1; later < images.size(); ++later)
    for (std::size_t earlier = 0; earlier < later; ++earlier)
      if (could_match_same_pair(images[earlier], images[later], constraints.usage))
        return Flaw{"images", fmt::format("has entries {} and {} for the same format and modifier",
                                          earlier + 1, later + 1)};
  return std::nullopt;
}

std::optional<Flaw> find_modifier_flaw(const ImageConstraints& image) {
  if (modifier_of(image, {}) != Modifier::Invalid) return std::nullopt;
  return Flaw{"modifier", "is DRM's invalid modifier"};
}

std::optional<Flaw> find_color_flaw(const ImageConstraints& image) {
  constexpr std::string_view kField = "color_spaces";
  if (image.color_spaces.empty()) return Flaw{kField, "is missing or empty"};
  const FormatInfo* format = find_format(image.format);
  ColorSpaces seen;
  for (const ColorSpace space : image.color_spaces) {
    if (seen.contains(space)) return Flaw{kField, fmt::format("repeats {}", name_of(space))};
    seen.insert(space);
    if (space == ColorSpace::Any) {
      if (image.color_spaces.size() > 1) return Flaw{kField, "has any beside another"};
    } else if (format && !format->color_spaces.contains(space)) {
      return Flaw{kField,
                  fmt::format("has {}, which does not suit {}", name_of(space), format->name)};
    }
  }
  return std::nullopt;
}

std::optional<Flaw> find_divisor_flaw(const ImageConstraints& image) {
  std::optional<Flaw> flaw;
  for_each_image_number(image, [&](Field field, std::uint32_t value) {
    if (flaw || value == 0 || std::has_single_bit(value) || field == Field::StrideDivisor) return;
    if (field_name(field).ends_with("_divisor"))
      flaw = {field_name(field), fmt::format("is {}, which is not a power of two", value)};
  });
  if (!flaw && image.offset_divisor > kMaxOffsetDivisor)
    return Flaw{"offset_divisor",
                fmt::format("is {}, and the limit is {}", image.offset_divisor, kMaxOffsetDivisor)};
  return flaw;
}

std::optional<Flaw> find_layer_flaw(const ImageConstraints& image) {
  if (image.layers <= 1) return std::nullopt;
  return Flaw{"layers", fmt::format("is {}, and an image has one layer", image.layers)};
}

}  // namespace

std::optional<Flaw> find_flaw(const Constraints& constraints) {
  if (auto flaw = find_memory_flaw(constraints)) return flaw;
  if (auto flaw = find_list_flaw(constraints)) return flaw;
  for (const auto find : {find_modifier_flaw, find_color_flaw, find_divisor_flaw, find_layer_flaw})
    for (const ImageConstraints& image : constraints.images)
      if (auto flaw = find(image)) return flaw;
  return std::nullopt;
}

}  // namespace steadylight::buffers
