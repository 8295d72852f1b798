#include "assets/font/font_tables.h"

#include <endian.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace steadylight::assets {
namespace {

constexpr std::size_t kMaxFontFileBytes = 512 << 20;
constexpr std::uint32_t kMaxFacesPerFile = 256;
constexpr std::size_t kMaxTablesPerFace = 256;
constexpr std::size_t kMaxScannedTableBytes = 4 << 20;
/// Of a face, and also of a collection.
constexpr std::size_t kFontHeaderBytes = 12;
constexpr std::size_t kTableRecordBytes = 16;

/// Zero past the end.
std::uint32_t font_word(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  if (offset + sizeof word <= bytes.size()) std::memcpy(&word, &bytes[offset], sizeof word);
  return be32toh(word);
}

bool starts_a_face(std::string_view header) {
  constexpr std::array kKinds{hb_tag_t{0x10000}, tag_of("OTTO"), tag_of("true")};
  return std::ranges::find(kKinds, font_word(header, 0)) != kKinds.end();
}

}  // namespace

Result<FontTables> FontTables::open(const std::string& path) {
  FontTables tables;
  SL_TRY_ASSIGN(tables.file_, open_regular_file(path));
  if (tables.file_.size > kMaxFontFileBytes)
    return fail("{}: the file is larger than the limit of {} bytes", path, kMaxFontFileBytes);
  const std::string header = tables.read(0, std::min(kFontHeaderBytes, tables.file_.size));
  if (header.starts_with("wOF"))
    return fail("{}: a web font (WOFF); use the font's TTF or OTF file", path);
  if (header.starts_with("ttcf")) {
    const std::size_t count = std::min(font_word(header, 8), kMaxFacesPerFile);
    const std::string offsets = tables.read(kFontHeaderBytes, 4 * count);
    for (std::size_t at = 0; at < offsets.size(); at += 4)
      tables.directories_.push_back(tables.read_directory(font_word(offsets, at)));
  } else if (starts_a_face(header)) {
    tables.directories_.push_back(tables.read_directory(0));
  } else {
    return fail("{}: not a TrueType or OpenType font", path);
  }
  return tables;
}

std::string FontTables::read(std::size_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  if (pread(file_.fd.get(), bytes.data(), size, offset) != static_cast<ssize_t>(size)) return {};
  return bytes;
}

std::vector<FontTables::Table> FontTables::read_directory(std::size_t offset) const {
  const std::size_t count = font_word(read(offset, kFontHeaderBytes), 4) >> 16;
  const std::string records =
      read(offset + kFontHeaderBytes, std::min(count, kMaxTablesPerFace) * kTableRecordBytes);
  std::vector<Table> tables;
  for (std::size_t at = 0; at < records.size(); at += kTableRecordBytes) {
    const Table table{font_word(records, at), font_word(records, at + 8),
                      font_word(records, at + 12)};
    if (table.size > 0 && std::size_t{table.offset} + table.size <= file_.size)
      tables.push_back(table);
  }
  return tables;
}

const FontTables::Table* FontTables::find(unsigned face, hb_tag_t tag) const {
  const auto found = std::ranges::find(directories_[face], tag, &Table::tag);
  return found == directories_[face].end() ? nullptr : &*found;
}

hb_blob_t* FontTables::blob_of(unsigned face, hb_tag_t tag) const {
  const Table* table = find(face, tag);
  if (table == nullptr || table->size > kMaxScannedTableBytes) return nullptr;
  const std::string bytes = read(table->offset, table->size);
  return hb().hb_blob_create(bytes.data(), bytes.size(), HB_MEMORY_MODE_DUPLICATE, nullptr,
                             nullptr);
}

HbOwned<hb_face_t> FontTables::face(unsigned index) const {
  using Source = std::pair<const FontTables*, unsigned>;
  const auto reference_table = [](hb_face_t*, hb_tag_t tag, void* source) {
    const auto [tables, face] = *static_cast<Source*>(source);
    return tables->blob_of(face, tag);
  };
  return HbOwned<hb_face_t>(
      hb().hb_face_create_for_tables(reference_table, new Source(this, index),
                                     [](void* source) { delete static_cast<Source*>(source); }));
}

}  // namespace steadylight::assets
