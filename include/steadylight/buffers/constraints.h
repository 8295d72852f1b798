#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "steadylight/buffers/enum_set.h"

namespace steadylight::buffers {

enum class Usage : std::uint8_t {
  // These write.
  CpuWrite,
  CpuWriteOften,
  GpuTransferDst,
  GpuStorage,
  GpuColorAttachment,
  GpuStencilAttachment,
  GpuBufferTransferDst,
  GpuBufferStorage,
  GpuBufferStorageTexel,
  VideoDecoder,
  VideoDecoderInternal,
  VideoEncoder,
  VideoCapture,
  VideoDecryptorOutput,
  // These only read.
  CpuRead,
  CpuReadOften,
  DisplayLayer,
  DisplayCursor,
  VideoProtected,
  GpuTransferSrc,
  GpuSampled,
  GpuTransientAttachment,
  GpuInputAttachment,
  GpuBufferTransferSrc,
  GpuBufferUniform,
  GpuBufferUniformTexel,
  GpuBufferIndex,
  GpuBufferVertex,
  GpuBufferIndirect,
  /// Constrains the buffers but gets none. Stands alone.
  None,
};
using Usages = EnumSet<Usage>;
inline constexpr Usages kWriteUsages = Usages::up_to(Usage::VideoDecryptorOutput);
inline constexpr Usages kCpuUsages = {Usage::CpuRead, Usage::CpuReadOften, Usage::CpuWrite,
                                      Usage::CpuWriteOften};

/// Coherency domains, in order of preference.
enum class Domain : std::uint8_t {
  Cpu,           ///< The CPU needs no cache operations.
  Ram,           ///< Writers flush to RAM; CPU readers invalidate first.
  Inaccessible,  ///< No CPU access.
};
using Domains = EnumSet<Domain>;
inline constexpr Domains kAllDomains = Domains::up_to(Domain::Inaccessible);

/// In order of preference.
enum class ColorSpace : std::uint8_t {
  Srgb,
  Rec2100,
  Rec2020,
  Rec709,
  Rec601PalFull,
  Rec601Pal,
  Rec601NtscFull,
  Rec601Ntsc,
  Passthrough,
  Any,
};

constexpr std::uint32_t fourcc(const char (&code)[5]) {
  return code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24;
}

/// A DRM fourcc. One that is not named here may be listed, but is never chosen.
enum class Format : std::uint32_t {
  Any = 0,
  Abgr8888 = fourcc("AB24"),
  Argb8888 = fourcc("AR24"),
  Xbgr8888 = fourcc("XB24"),
  Xrgb8888 = fourcc("XR24"),
  Abgr2101010 = fourcc("AB30"),
  Argb2101010 = fourcc("AR30"),
  Nv12 = fourcc("NV12"),
  Yuv420 = fourcc("YU12"),
  Yvu420 = fourcc("YV12"),
  P010 = fourcc("P010"),
  Yuyv = fourcc("YUYV"),
  Rgb888 = fourcc("RG24"),
  Bgr888 = fourcc("BG24"),
  Rgb565 = fourcc("RG16"),
  Gr88 = fourcc("GR88"),
  Rgb332 = fourcc("RGB8"),
  R8 = fourcc("R8  "),
};

/// A DRM format modifier. One with no known layout may be listed, but is never chosen.
enum class Modifier : std::uint64_t {
  Linear = 0,
  Invalid = 0x00ffffffffffffff,
  I915XTiled = 0x0100000000000001,
  I915YTiled = 0x0100000000000002,
  I915YfTiled = 0x0100000000000003,
  I915YTiledCcs = 0x0100000000000004,
  I915YfTiledCcs = 0x0100000000000005,
  Afbc16x16 = 0x0800000000000001,
  Afbc32x8 = 0x0800000000000002,
};

/// Any modifier if the format is Any or the usage is None, else Linear.
struct DefaultModifier {};
struct AnyModifier {};
using ModifierChoice = std::variant<DefaultModifier, AnyModifier, Modifier>;

/// Limits on a width, a height or a stride. Zero means no limit.
struct Extent {
  std::uint32_t min = 0;
  std::uint32_t max = 0;
  std::uint32_t divisor = 0;
  /// Sizes that this participant will need. The others' limits must allow them.
  std::uint32_t required_min = 0;
  std::uint32_t required_max = 0;
};

/// What a participant accepts for one format and modifier. Zero means no limit.
struct ImageConstraints {
  Format format = Format::Any;
  ModifierChoice modifier;
  std::vector<ColorSpace> color_spaces;  ///< Must not be empty.
  Extent width;
  Extent height;
  Extent stride;  ///< Bytes per row of the first plane.
  std::uint32_t max_pixels = 0;
  std::uint32_t layers = 0;
  std::uint32_t offset_divisor = 0;
  std::uint32_t display_width_divisor = 0;
  std::uint32_t display_height_divisor = 0;
};

/// What one participant needs. Only `usage` must be set; zero and empty mean no limit.
struct Constraints {
  Usages usage;
  std::uint32_t camping = 0;          ///< Buffers that it may hold for long.
  std::uint32_t dedicated_slack = 0;  ///< Spare buffers of its own, for smoothness.
  std::uint32_t shared_slack = 0;     ///< Spare buffers that it would share.
  std::uint32_t min_count = 0;
  std::uint32_t max_count = 0;
  std::uint32_t min_size = 0;  ///< Bytes per buffer.
  std::uint32_t max_size = 0;
  /// The default is Inaccessible with `secure`, else Cpu with a CPU usage, else all.
  std::optional<Domains> domains;
  bool contiguous = false;
  bool secure = false;
  std::vector<std::string> heaps;
  std::vector<ImageConstraints> images;  ///< With none from anyone, the buffers are plain bytes.
};

}  // namespace steadylight::buffers
