#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "steadylight/buffers/constraints.h"

namespace steadylight::buffers {

/// The fields of Constraints that a conflict can blame.
enum class Field : std::uint8_t {
  Camping,
  DedicatedSlack,
  SharedSlack,
  MinCount,
  MaxCount,
  MinSize,
  MaxSize,
  DomainList,
  Contiguous,
  Secure,
  Heaps,
  Images,
  ColorSpaceList,
  MinWidth,
  MaxWidth,
  WidthDivisor,
  RequiredMinWidth,
  RequiredMaxWidth,
  MinHeight,
  MaxHeight,
  HeightDivisor,
  RequiredMinHeight,
  RequiredMaxHeight,
  MinStride,
  MaxStride,
  StrideDivisor,
  RequiredMinStride,
  RequiredMaxStride,
  MaxPixels,
  Layers,
  OffsetDivisor,
  DisplayWidthDivisor,
  DisplayHeightDivisor,
};
inline constexpr std::size_t kFieldCount =
    static_cast<std::size_t>(Field::DisplayHeightDivisor) + 1;

/// The fields of one Extent.
struct Axis {
  Field min, max, divisor, required_min, required_max;
};
inline constexpr Axis kWidthAxis{Field::MinWidth, Field::MaxWidth, Field::WidthDivisor,
                                 Field::RequiredMinWidth, Field::RequiredMaxWidth};
inline constexpr Axis kHeightAxis{Field::MinHeight, Field::MaxHeight, Field::HeightDivisor,
                                  Field::RequiredMinHeight, Field::RequiredMaxHeight};
inline constexpr Axis kStrideAxis{Field::MinStride, Field::MaxStride, Field::StrideDivisor,
                                  Field::RequiredMinStride, Field::RequiredMaxStride};

std::string_view field_name(Field field);
/// What a participant says by it, with {} for the value: "needs a width of at least {}".
std::string_view field_phrase(Field field);

/// Calls visit(Field, number) for each number of a Constraints, const or not.
template <typename AnyConstraints, typename Visit>
void for_each_buffer_number(AnyConstraints& constraints, Visit&& visit) {
  visit(Field::Camping, constraints.camping);
  visit(Field::DedicatedSlack, constraints.dedicated_slack);
  visit(Field::SharedSlack, constraints.shared_slack);
  visit(Field::MinCount, constraints.min_count);
  visit(Field::MaxCount, constraints.max_count);
  visit(Field::MinSize, constraints.min_size);
  visit(Field::MaxSize, constraints.max_size);
}

/// The same for an ImageConstraints.
template <typename AnyImage, typename Visit>
void for_each_image_number(AnyImage& image, Visit&& visit) {
  const auto visit_extent = [&](const Axis& axis, auto& extent) {
    visit(axis.min, extent.min);
    visit(axis.max, extent.max);
    visit(axis.divisor, extent.divisor);
    visit(axis.required_min, extent.required_min);
    visit(axis.required_max, extent.required_max);
  };
  visit_extent(kWidthAxis, image.width);
  visit_extent(kHeightAxis, image.height);
  visit_extent(kStrideAxis, image.stride);
  visit(Field::MaxPixels, image.max_pixels);
  visit(Field::Layers, image.layers);
  visit(Field::OffsetDivisor, image.offset_divisor);
  visit(Field::DisplayWidthDivisor, image.display_width_divisor);
  visit(Field::DisplayHeightDivisor, image.display_height_divisor);
}

/// These apply the defaults. An empty modifier means any.
Domains domains_of(const Constraints& constraints);
std::optional<Modifier> modifier_of(const ImageConstraints& image, Usages usage);

/// Calls visit(Field, value) for each field of an entry that restricts something.
template <typename Visit>
void for_each_image_demand(const ImageConstraints& image, Visit&& visit) {
  for_each_image_number(image, [&](Field field, std::uint32_t value) {
    if (value != 0) visit(field, value);
  });
  EnumSet<ColorSpace> spaces;
  for (const ColorSpace space : image.color_spaces) spaces.insert(space);
  if (!spaces.contains(ColorSpace::Any)) visit(Field::ColorSpaceList, spaces.bits);
}

inline constexpr std::uint64_t kUnlimited = UINT64_MAX;

/// The fields of any number of participants, each merged in its own way. Sets are bit masks. A
/// field that nobody set has the value that restricts nothing.
class Demand {
 public:
  Demand();
  /// `value` is at most 32 bits, unless it is a mask.
  void add(Field field, std::uint64_t value);
  void add(const Demand& other);
  std::uint64_t operator[](Field field) const { return values_[static_cast<std::size_t>(field)]; }

 private:
  std::array<std::uint64_t, kFieldCount> values_;
};

/// The least common multiple. One past 32 bits stays just past them.
std::uint64_t merge_divisors(std::uint64_t a, std::uint64_t b);

}  // namespace steadylight::buffers
