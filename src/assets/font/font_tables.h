#pragma once

#include <string>
#include <vector>

#include "assets/font/harfbuzz.h"
#include "base/regular_file.h"

namespace steadylight::assets {

/// Reads single tables from a font file. Scanning a folder so takes a fifth of the time that
/// mapping its files would, and leaves no page of them in memory.
class FontTables {
 public:
  static Result<FontTables> open(const std::string& path);

  unsigned face_count() const { return directories_.size(); }
  /// False also if the file ends before the table does.
  bool has(unsigned face, const char* table) const { return find(face, tag_of(table)) != nullptr; }
  /// It reads from this object, which must outlive it.
  HbOwned<hb_face_t> face(unsigned index) const;

 private:
  struct Table {
    hb_tag_t tag = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };

  /// Empty unless the file has all of it.
  std::string read(std::size_t offset, std::size_t size) const;
  std::vector<Table> read_directory(std::size_t offset) const;
  const Table* find(unsigned face, hb_tag_t tag) const;
  hb_blob_t* blob_of(unsigned face, hb_tag_t tag) const;

  RegularFile file_;
  std::vector<std::vector<Table>> directories_;
};

}  // namespace steadylight::assets
