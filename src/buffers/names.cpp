#include "steadylight/buffers/names.h"

#include <algorithm>

#include "buffers/solver/formats.h"

namespace steadylight::buffers {
namespace {

constexpr std::string_view kUsageNames[] = {"cpu_write",
                                            "cpu_write_often",
                                            "gpu_transfer_dst",
                                            "gpu_storage",
                                            "gpu_color_attachment",
                                            "gpu_stencil_attachment",
                                            "gpu_buffer_transfer_dst",
                                            "gpu_buffer_storage",
                                            "gpu_buffer_storage_texel",
                                            "video_decoder",
                                            "video_decoder_internal",
                                            "video_encoder",
                                            "video_capture",
                                            "video_decryptor_output",
                                            "cpu_read",
                                            "cpu_read_often",
                                            "display_layer",
                                            "display_cursor",
                                            "video_protected",
                                            "gpu_transfer_src",
                                            "gpu_sampled",
                                            "gpu_transient_attachment",
                                            "gpu_input_attachment",
                                            "gpu_buffer_transfer_src",
                                            "gpu_buffer_uniform",
                                            "gpu_buffer_uniform_texel",
                                            "gpu_buffer_index",
                                            "gpu_buffer_vertex",
                                            "gpu_buffer_indirect",
                                            "none"};
constexpr std::string_view kDomainNames[] = {"cpu", "ram", "inaccessible"};
constexpr std::string_view kColorSpaceNames[] = {
    "srgb",       "rec2100",          "rec2020",     "rec709",      "rec601_pal_full",
    "rec601_pal", "rec601_ntsc_full", "rec601_ntsc", "passthrough", "any"};
constexpr std::string_view kCodeNames[] = {
    "invalid_args",  "not_supported",         "not_found",   "bad_state", "no_memory",
    "access_denied", "too_many_combinations", "unavailable", "timed_out", "peer_closed",
    "internal"};
constexpr std::string_view kCheckNames[] = {
    "malformed", "no_usage",  "no_count",    "count",          "size",    "domain", "heap",
    "format",    "no_format", "color_space", "no_color_space", "no_size", "width",  "height",
    "stride",    "pixels",    "image_size",  "narrows",        "limit"};
constexpr std::string_view kAccessNames[] = {"none", "read", "read_write"};
constexpr std::string_view kMemoryKindNames[] = {"memfd", "dma-buf", "secure"};

static_assert(std::size(kUsageNames) == static_cast<std::size_t>(Usage::None) + 1);
static_assert(std::size(kColorSpaceNames) == static_cast<std::size_t>(ColorSpace::Any) + 1);
static_assert(std::size(kCodeNames) == static_cast<std::size_t>(Code::Internal) + 1);
static_assert(std::size(kCheckNames) == static_cast<std::size_t>(Check::Limit) + 1);

}  // namespace

std::span<const std::string_view> enum_names(Usage) {
  return kUsageNames;
}
std::span<const std::string_view> enum_names(Domain) {
  return kDomainNames;
}
std::span<const std::string_view> enum_names(ColorSpace) {
  return kColorSpaceNames;
}
std::span<const std::string_view> enum_names(Code) {
  return kCodeNames;
}
std::span<const std::string_view> enum_names(Check) {
  return kCheckNames;
}
std::span<const std::string_view> enum_names(Access) {
  return kAccessNames;
}
std::span<const std::string_view> enum_names(MemoryKind) {
  return kMemoryKindNames;
}

std::string name_of(Format format) {
  if (format == Format::Any) return "any";
  if (const FormatInfo* info = find_format(format)) return std::string(info->name);
  return fmt::format("{:#010x}", static_cast<std::uint32_t>(format));
}

std::string name_of(Modifier modifier) {
  const auto known = named_modifiers();
  const auto found = std::ranges::find(known, modifier, &NamedModifier::modifier);
  if (found != known.end()) return std::string(found->name);
  return fmt::format("{:#018x}", static_cast<std::uint64_t>(modifier));
}

std::string name_of(FormatPair pair) {
  return name_of(pair.format) + " " + name_of(pair.modifier);
}

std::string describe(const Settings& settings) {
  std::string text = fmt::format(
      "{} buffer{} of {} bytes from heap {}, domain {}{}{}", settings.count,
      settings.count == 1 ? "" : "s", settings.size, settings.heap, name_of(settings.domain),
      settings.contiguous ? ", contiguous" : "", settings.secure ? ", secure" : "");
  if (const auto& image = settings.image)
    text += fmt::format(", {}x{} {} {}, stride {}", image->width, image->height,
                        name_of(FormatPair{image->format, image->modifier}),
                        name_of(image->color_space), image->stride);
  return text;
}

}  // namespace steadylight::buffers
