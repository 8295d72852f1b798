#include "buffers/solver/fields.h"

#include <algorithm>
#include <numeric>

namespace steadylight::buffers {
namespace {

enum class Merge : std::uint8_t { Sum, Largest, Smallest, Multiple, Intersection };

struct FieldRule {
  std::string_view name;
  Merge merge;
  std::string_view phrase;
};

constexpr std::array<FieldRule, kFieldCount> kFieldRules = {{
    {"camping", Merge::Sum, "holds {} for long"},
    {"dedicated_slack", Merge::Sum, "wants {} spare for itself"},
    {"shared_slack", Merge::Largest, "wants {} spare to share"},
    {"min_count", Merge::Largest, "needs a count of at least {}"},
    {"max_count", Merge::Smallest, "allows a count of at most {}"},
    {"min_size", Merge::Largest, "needs at least {} bytes"},
    {"max_size", Merge::Smallest, "allows at most {} bytes"},
    {"domains", Merge::Intersection, "can use only the domain {}"},
    {"contiguous", Merge::Largest, "needs contiguous memory"},
    {"secure", Merge::Largest, "needs secure memory"},
    {"heaps", Merge::Intersection, "permits only the heap {}"},
    {"images", Merge::Intersection, "takes only {}"},
    {"color_spaces", Merge::Intersection, "takes only {}"},
    {"min_width", Merge::Largest, "needs a width of at least {}"},
    {"max_width", Merge::Smallest, "allows a width of at most {}"},
    {"width_divisor", Merge::Multiple, "needs a width that is a multiple of {}"},
    {"required_min_width", Merge::Smallest, "will use widths down to {}"},
    {"required_max_width", Merge::Largest, "will use widths up to {}"},
    {"min_height", Merge::Largest, "needs a height of at least {}"},
    {"max_height", Merge::Smallest, "allows a height of at most {}"},
    {"height_divisor", Merge::Multiple, "needs a height that is a multiple of {}"},
    {"required_min_height", Merge::Smallest, "will use heights down to {}"},
    {"required_max_height", Merge::Largest, "will use heights up to {}"},
    {"min_stride", Merge::Largest, "needs a stride of at least {}"},
    {"max_stride", Merge::Smallest, "allows a stride of at most {}"},
    {"stride_divisor", Merge::Multiple, "needs a stride that is a multiple of {}"},
    {"required_min_stride", Merge::Smallest, "will use strides down to {}"},
    {"required_max_stride", Merge::Largest, "will use strides up to {}"},
    {"max_pixels", Merge::Smallest, "allows at most {} pixels"},
    {"layers", Merge::Largest, "needs {} layers"},
    {"offset_divisor", Merge::Multiple, "needs an offset that is a multiple of {}"},
    {"display_width_divisor", Merge::Multiple, "needs a display width that is a multiple of {}"},
    {"display_height_divisor", Merge::Multiple, "needs a display height that is a multiple of {}"},
}};

const FieldRule& rule_of(Field field) {
  return kFieldRules[static_cast<std::size_t>(field)];
}

std::uint64_t neutral_value(const FieldRule& rule) {
  if (rule.merge == Merge::Smallest || rule.merge == Merge::Intersection) return kUnlimited;
  return rule.merge == Merge::Multiple ? 1 : 0;
}

}  // namespace

std::string_view field_name(Field field) {
  return rule_of(field).name;
}

std::string_view field_phrase(Field field) {
  return rule_of(field).phrase;
}

Domains domains_of(const Constraints& constraints) {
  if (constraints.domains) return *constraints.domains;
  if (constraints.secure) return {Domain::Inaccessible};
  return constraints.usage.intersects(kCpuUsages) ? Domains{Domain::Cpu} : kAllDomains;
}

std::optional<Modifier> modifier_of(const ImageConstraints& image, Usages usage) {
  if (const auto* named = std::get_if<Modifier>(&image.modifier)) return *named;
  if (std::holds_alternative<AnyModifier>(image.modifier) || image.format == Format::Any ||
      usage.contains(Usage::None))
    return std::nullopt;
  return Modifier::Linear;
}

Demand::Demand() {
  std::ranges::transform(kFieldRules, values_.begin(), neutral_value);
}

void Demand::add(Field field, std::uint64_t value) {
  std::uint64_t& merged = values_[static_cast<std::size_t>(field)];
  switch (rule_of(field).merge) {
    case Merge::Sum:
      merged += value;
      break;
    case Merge::Largest:
      merged = std::max(merged, value);
      break;
    case Merge::Smallest:
      merged = std::min(merged, value);
      break;
    case Merge::Multiple:
      merged = merge_divisors(merged, value);
      break;
    case Merge::Intersection:
      merged &= value;
      break;
  }
}

void Demand::add(const Demand& other) {
  for (std::size_t index = 0; index < kFieldCount; ++index)
    add(static_cast<Field>(index), other.values_[index]);
}

std::uint64_t merge_divisors(std::uint64_t a, std::uint64_t b) {
  return std::min(std::lcm(a, b), std::uint64_t{UINT32_MAX} + 1);
}

}  // namespace steadylight::buffers
