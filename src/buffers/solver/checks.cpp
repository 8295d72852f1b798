#include "buffers/solver/checks.h"

#include <algorithm>

#include "base/check.h"
#include "buffers/arithmetic.h"
#include "buffers/limits.h"
#include "buffers/solver/formats.h"

namespace steadylight::buffers {
namespace {

template <typename Enum>
EnumSet<Enum> members_of(EnumSet<Enum> set, std::uint64_t mask) {
  set.bits &= static_cast<std::uint32_t>(mask);
  return set;
}

std::optional<std::uint32_t> optional_limit(std::uint64_t value) {
  if (value == kUnlimited) return std::nullopt;
  return static_cast<std::uint32_t>(value);
}

/// The merged limits of a width, height or stride, and the value that the buffers are sized for.
struct Measure {
  std::uint64_t divisor = 1;
  std::uint64_t min = 1;
  std::uint64_t max = kUnlimited;
  std::uint64_t value = 1;
  bool possible = false;

  Measure(const Demand& demand, const Axis& axis, std::uint64_t step, std::uint64_t least_min = 1,
          std::uint64_t least_value = 1)
      : divisor(merge_divisors(demand[axis.divisor], step)),
        min(round_up(std::max(demand[axis.min], least_min), divisor)),
        max(demand[axis.max] == kUnlimited ? kUnlimited : demand[axis.max] / divisor * divisor),
        value(round_up(std::max({min, demand[axis.required_max], least_value}), divisor)),
        possible(value <= max && value <= UINT32_MAX && demand[axis.required_min] >= min) {}

  Range range() const {
    return {static_cast<std::uint32_t>(min), optional_limit(max),
            static_cast<std::uint32_t>(divisor)};
  }
};

struct Picture {
  FormatPair pair;
  const FormatInfo* format;
  Measure width;
  Measure height;
  Measure stride;

  Picture(const Demand& demand, FormatPair candidate)
      : pair(candidate),
        format(find_format(pair.format)),
        width(demand, kWidthAxis, format->step),
        height(demand, kHeightAxis, format->step),
        stride(demand, kStrideAxis,
               merge_divisors(format->align, modifier_stride_divisor(pair.modifier)),
               width.min * format->bytes_per_pixel, width.value * format->bytes_per_pixel) {}

  Layout layout() const { return lay_out(pair, width.value, height.value, stride.value); }

  ImageLimits limits(const Demand& demand) const {
    return {width.range(),
            height.range(),
            stride.range(),
            optional_limit(demand[Field::MaxPixels]),
            static_cast<std::uint32_t>(merge_divisors(demand[Field::OffsetDivisor], format->align)),
            static_cast<std::uint32_t>(demand[Field::DisplayWidthDivisor]),
            static_cast<std::uint32_t>(demand[Field::DisplayHeightDivisor])};
  }
};

std::uint64_t buffer_count(const Demand& demand) {
  return std::max(
      demand[Field::Camping] + demand[Field::DedicatedSlack] + demand[Field::SharedSlack],
      demand[Field::MinCount]);
}

std::uint64_t buffer_size(const Demand& demand, const Trial& trial) {
  return std::max(demand[Field::MinSize],
                  trial.pair ? Picture(demand, *trial.pair).layout().bytes : 0);
}

const HeapInfo* first_fitting_heap(const Demand& demand, const Platform& platform) {
  std::uint64_t permitted = demand[Field::Heaps];
  for (const HeapInfo& heap : platform.heaps) {
    if ((permitted & 1) != 0 && !members_of(heap.domains, demand[Field::DomainList]).empty() &&
        (heap.contiguous || demand[Field::Contiguous] == 0) &&
        heap.secure == (demand[Field::Secure] != 0))
      return &heap;
    permitted >>= 1;
  }
  return nullptr;
}

ColorSpaces color_spaces_left(const Demand& demand, Format format) {
  return members_of(find_format(format)->color_spaces, demand[Field::ColorSpaceList]);
}

bool lacks_size(const Demand& demand, const Trial& trial) {
  const auto given = [&](const Axis& axis) {
    return demand[axis.min] != 0 || demand[axis.required_max] != 0;
  };
  return demand[Field::MinSize] == 0 && !(trial.pair && given(kWidthAxis) && given(kHeightAxis));
}

bool passes_limit(const Demand& demand, const Trial& trial) {
  const std::uint64_t size = buffer_size(demand, trial);
  return size <= kMaxBufferBytes &&
         capped_product(size, buffer_count(demand)) <= kMaxCollectionBytes;
}

bool picture_fails(Check check, const Demand& demand, const Trial& trial) {
  const Picture picture(demand, *trial.pair);
  switch (check) {
    case Check::Width:
      return !picture.width.possible;
    case Check::Height:
      return !picture.height.possible;
    case Check::Stride:
      return !picture.stride.possible;
    case Check::Pixels:
      return capped_product(picture.width.value, picture.height.value) > demand[Field::MaxPixels];
    case Check::ImageSize:
      return picture.layout().bytes > demand[Field::MaxSize];
    default:
      SL_CHECK(check == Check::Narrows);
      return trial.existing && picture.limits(demand) != trial.existing->image->limits;
  }
}

ImageSettings settle_image(const Demand& demand, FormatPair pair) {
  const Picture picture(demand, pair);
  return {.format = pair.format,
          .modifier = pair.modifier,
          .color_space = color_spaces_left(demand, pair.format).first(),
          .width = static_cast<std::uint32_t>(picture.width.value),
          .height = static_cast<std::uint32_t>(picture.height.value),
          .stride = static_cast<std::uint32_t>(picture.stride.value),
          .planes = picture.layout().planes,
          .limits = picture.limits(demand)};
}

void demand_image(const ImageSettings& image, Demand& demand) {
  const auto add_axis = [&](const Axis& axis, const Range& range, std::uint32_t value) {
    demand.add(axis.min, range.min);
    if (range.max) demand.add(axis.max, *range.max);
    demand.add(axis.divisor, range.divisor);
    demand.add(axis.required_max, value);
  };
  const ImageLimits& limits = image.limits;
  add_axis(kWidthAxis, limits.width, image.width);
  add_axis(kHeightAxis, limits.height, image.height);
  add_axis(kStrideAxis, limits.stride, image.stride);
  if (limits.max_pixels) demand.add(Field::MaxPixels, *limits.max_pixels);
  demand.add(Field::OffsetDivisor, limits.offset_divisor);
  demand.add(Field::DisplayWidthDivisor, limits.display_width_divisor);
  demand.add(Field::DisplayHeightDivisor, limits.display_height_divisor);
  demand.add(Field::ColorSpaceList, ColorSpaces{image.color_space}.bits);
}

}  // namespace

bool fails(Check check, const Demand& demand, const Trial& trial) {
  switch (check) {
    case Check::NoCount:
      return buffer_count(demand) == 0;
    case Check::Count:
      return buffer_count(demand) > std::min<std::uint64_t>(demand[Field::MaxCount], kMaxBuffers);
    case Check::Size:
      return demand[Field::MinSize] > demand[Field::MaxSize];
    case Check::Domain:
      return members_of(kAllDomains, demand[Field::DomainList]).empty();
    case Check::Heap:
      return first_fitting_heap(demand, *trial.platform) == nullptr;
    case Check::ColorSpace:
      return color_spaces_left(demand, trial.pair->format).empty();
    case Check::NoColorSpace:
      return demand[Field::ColorSpaceList] == kUnlimited;
    case Check::NoSize:
      return lacks_size(demand, trial);
    case Check::Limit:
      return !passes_limit(demand, trial);
    default:
      return picture_fails(check, demand, trial);
  }
}

std::optional<Check> first_failure(std::span<const Check> checks, const Demand& demand,
                                   const Trial& trial) {
  for (const Check check : checks)
    if (fails(check, demand, trial)) return check;
  return std::nullopt;
}

Settings settle(const Demand& demand, const Trial& trial, Usages usage) {
  if (trial.existing) return *trial.existing;
  const HeapInfo& heap = *first_fitting_heap(demand, *trial.platform);
  const Domains domains = members_of(heap.domains, demand[Field::DomainList]);
  const bool scanned_out = usage.intersects({Usage::DisplayLayer, Usage::DisplayCursor});
  Settings settings{
      .count = static_cast<std::uint32_t>(buffer_count(demand)),
      .size = static_cast<std::uint32_t>(buffer_size(demand, trial)),
      .max_size = optional_limit(demand[Field::MaxSize]),
      .heap = heap.name,
      .domain = scanned_out && domains.contains(Domain::Ram) ? Domain::Ram : domains.first(),
      .contiguous = heap.contiguous,
      .secure = heap.secure,
      .usage = usage};
  if (trial.pair) settings.image = settle_image(demand, *trial.pair);
  return settings;
}

Demand demand_exactly(const Settings& settings, const Platform& platform) {
  Demand demand;
  demand.add(Field::MinCount, settings.count);
  demand.add(Field::MaxCount, settings.count);
  demand.add(Field::MinSize, settings.size);
  demand.add(Field::MaxSize, settings.size);
  demand.add(Field::DomainList, Domains{settings.domain}.bits);
  demand.add(Field::Secure, settings.secure ? 1 : 0);
  demand.add(Field::Heaps, heap_mask({&settings.heap, 1}, platform));
  if (settings.image) demand_image(*settings.image, demand);
  return demand;
}

std::uint64_t heap_mask(std::span<const std::string> names, const Platform& platform) {
  std::uint64_t mask = 0;
  for (std::size_t index = 0; index < platform.heaps.size(); ++index)
    if (std::ranges::find(names, platform.heaps[index].name) != names.end())
      mask |= std::uint64_t{1} << index;
  return mask;
}

}  // namespace steadylight::buffers
