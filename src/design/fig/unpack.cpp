#include "design/fig/unpack.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <memory>

#include "design/reading.h"

namespace steadylight::design::fig {
namespace {

constexpr std::uint32_t kStored = 0;
constexpr std::uint32_t kDeflated = 8;
/// Figma's data shrinks about tenfold. Only a bomb comes near this.
constexpr std::size_t kMaxRatio = 500;
constexpr std::size_t kAlwaysAllowed = std::size_t{16} << 20;

std::string_view slice(std::string_view bytes, std::size_t at, std::size_t length) {
  if (at > bytes.size() || length > bytes.size() - at) reject("the file is cut short or damaged");
  return bytes.substr(at, length);
}

std::uint32_t little_endian(std::string_view bytes, std::size_t at, std::size_t length) {
  const std::string_view field = slice(bytes, at, length);
  std::uint32_t value = 0;
  for (std::size_t i = length; i-- > 0;) value = value << 8 | static_cast<std::uint8_t>(field[i]);
  return value;
}

/// Calls `step(out, used)`, which fills `out` from `used` on and moves that, until it returns true.
template <typename Step>
std::string unpack_in_steps(std::size_t packed_size, const Step& step) {
  const std::size_t limit = std::min(kMaxFileBytes, kAlwaysAllowed + packed_size * kMaxRatio);
  std::string out;
  std::size_t used = 0;
  for (bool done = false; !done;) {
    if (used < out.size()) reject("compressed data is cut short");
    if (used == limit) reject("compressed data unpacks to over {} bytes", limit);
    out.resize(std::min(limit, std::max(2 * used, 4 * packed_size + 64)));
    done = step(out, used);
  }
  out.resize(used);
  return out;
}

std::string inflate_raw(std::string_view packed) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, inflateEnd);
  return unpack_in_steps(packed.size(), [&](std::string& out, std::size_t& used) {
    stream.next_out = reinterpret_cast<Bytef*>(out.data() + used);
    stream.avail_out = static_cast<uInt>(out.size() - used);
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      reject("compressed data is damaged");
    }
    used = out.size() - stream.avail_out;
    return status == Z_STREAM_END;
  });
}

std::string unpack_zstd(std::string_view packed) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                        ZSTD_freeDCtx);
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  return unpack_in_steps(packed.size(), [&](std::string& out, std::size_t& used) {
    ZSTD_outBuffer output{out.data(), out.size(), used};
    const std::size_t status = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(status)) reject("compressed data is damaged: {}", ZSTD_getErrorName(status));
    used = output.pos;
    return status == 0;
  });
}

}  // namespace

std::string_view ZipEntry::unpack(std::string& storage) const {
  if (method != kStored && method != kDeflated) reject("zip method {} is not Figma's", method);
  if (method == kDeflated && storage.empty()) storage = inflate_raw(packed);
  const std::string_view content = method == kStored ? packed : storage;
  if (crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size()) != checksum) {
    reject("the zip archive is damaged: a checksum is wrong");
  }
  return content;
}

// The offsets are those of PKWARE's APPNOTE.TXT, sections 4.3.7, 4.3.12 and 4.3.16.
std::map<std::string_view, ZipEntry> list_zip(std::string_view archive) {
  const std::size_t end = archive.rfind("PK\x05\x06");
  if (end == std::string_view::npos) reject("the zip archive is cut short: it has no directory");
  std::map<std::string_view, ZipEntry> entries;
  std::size_t at = little_endian(archive, end + 16, 4);
  while (slice(archive, at, 4) == "PK\x01\x02") {
    const auto field = [&](int offset, int size) {
      return little_endian(archive, at + offset, size);
    };
    const std::size_t local = field(42, 4);
    const std::size_t data =
        local + 30 + little_endian(archive, local + 26, 2) + little_endian(archive, local + 28, 2);
    entries[slice(archive, at + 46, field(28, 2))] = {slice(archive, data, field(20, 4)),
                                                      field(10, 2), field(16, 4)};
    at += 46 + field(28, 2) + field(30, 2) + field(32, 2);
  }
  return entries;
}

std::string take_chunk(std::string_view& rest) {
  const std::string_view packed = slice(rest, 4, little_endian(rest, 0, 4));
  rest.remove_prefix(4 + packed.size());
  return packed.starts_with("\x28\xB5\x2F\xFD") ? unpack_zstd(packed) : inflate_raw(packed);
}

}  // namespace steadylight::design::fig
