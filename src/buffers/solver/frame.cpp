#include "steadylight/buffers/frame.h"

#include <numeric>

#include "buffers/solver/formats.h"
#include "steadylight/buffers/names.h"

namespace steadylight::buffers {
namespace {

Outcome<> check_in_range(std::string_view what, std::uint32_t value, const Range& range) {
  if (range.allows(value)) return {};
  return refuse(Code::InvalidArgs,
                "the frame's {} is {}, but must be a multiple of {} from {} to {}", what, value,
                range.divisor, range.min, range.max.value_or(UINT32_MAX));
}

Outcome<> check_frame_limits(const ImageSettings& image, const FrameImage& frame) {
  const ImageLimits& limits = image.limits;
  SL_TRY(check_in_range("width", frame.width, limits.width));
  SL_TRY(check_in_range("height", frame.height, limits.height));
  SL_TRY(check_in_range("stride", frame.stride, limits.stride));
  SL_TRY(check_in_range("offset", frame.offset, {0, {}, limits.offset_divisor}));
  SL_TRY(check_in_range("display width", frame.display_width,
                        {1, frame.width, limits.display_width_divisor}));
  SL_TRY(check_in_range("display height", frame.display_height,
                        {1, frame.height, limits.display_height_divisor}));
  if (std::uint64_t{frame.width} * find_format(image.format)->bytes_per_pixel > frame.stride)
    return refuse(Code::InvalidArgs, "a stride of {} is too short for {} pixels", frame.stride,
                  frame.width);
  if (limits.max_pixels && std::uint64_t{frame.width} * frame.height > *limits.max_pixels)
    return refuse(Code::InvalidArgs, "the frame has over {} pixels", *limits.max_pixels);
  if (frame.color_space != image.color_space)
    return refuse(Code::InvalidArgs, "the frame is not in {}", name_of(image.color_space));
  if (frame.aspect_width == 0 || frame.aspect_height == 0 ||
      std::gcd(frame.aspect_width, frame.aspect_height) != 1)
    return refuse(Code::InvalidArgs, "the pixel aspect ratio {}:{} is not in lowest terms",
                  frame.aspect_width, frame.aspect_height);
  return {};
}

}  // namespace

Outcome<std::vector<Plane>> locate_frame(const Settings& settings, const FrameImage& frame) {
  const std::optional<ImageSettings>& image = settings.image;
  if (!image || !find_format(image->format))
    return refuse(Code::InvalidArgs, "the buffers hold no image");
  SL_TRY(check_frame_limits(*image, frame));
  Layout layout =
      lay_out({image->format, image->modifier}, frame.width, frame.height, frame.stride);
  if (frame.offset + layout.bytes > settings.size)
    return refuse(Code::InvalidArgs, "the frame ends at byte {}, and a buffer has {}",
                  frame.offset + layout.bytes, settings.size);
  for (Plane& plane : layout.planes) plane.offset += frame.offset;
  return std::move(layout.planes);
}

}  // namespace steadylight::buffers
