#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assets/font/font_library.h"
#include "assets/font/harfbuzz.h"

namespace steadylight::assets {

/// The values of one property that a face offers: one, unless it has a variable axis.
struct StyleRange {
  float least = 0;
  float most = 0;
};

struct FaceStyle {
  StyleRange weight;
  StyleRange width;
  bool upright = true;
  bool italic = false;
};

/// One face of a font file. Until it is loaded, only its names and style are in memory.
class Face {
 public:
  /// Those faces of a file that have outlines. Fails if it has none.
  static Result<std::vector<Face>> scan(const std::string& path);

  /// The typographic family (name 16), or else the legacy one.
  const std::string& family() const { return family_; }
  /// Name 1, which may include the style, as in "Inter Medium".
  const std::string& legacy_family() const { return legacy_family_; }
  const FaceStyle& style() const { return style_; }
  /// Its place in a collection.
  unsigned index() const { return index_; }
  /// Does not load it.
  bool covers(char32_t character) const;

  /// Reads the file, once. Fails if that has gone or is no longer this face.
  Result<hb_face_t*> load() const;

 private:
  Face(std::string path, unsigned index, hb_face_t* face);

  std::string path_;
  unsigned index_;
  std::string legacy_family_;
  std::string family_;
  FaceStyle style_;
  mutable HbOwned<hb_set_t> characters_;
  mutable HbOwned<hb_face_t> loaded_;
};

/// Orders faces by how well they suit `query`: by width, then slant, then weight.
bool suits_better(const FaceStyle& a, const FaceStyle& b, const FontQuery& query);

/// The same for names that differ only in ASCII case and spaces.
std::string family_key(std::string_view family);

}  // namespace steadylight::assets
