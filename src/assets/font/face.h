#pragma once

#include <hb.h>

#include <string>
#include <string_view>
#include <vector>

#include "assets/font/font_library.h"
#include "assets/owned.h"
#include "base/file.h"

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

/// One face of a font file.
class Face {
 public:
  /// Those faces of a file that have outlines. Fails if it has none.
  static Result<std::vector<Face>> read(const std::string& path);

  /// The typographic family (name 16), or else the legacy one.
  const std::string& family() const { return family_; }
  /// Name 1, which may include the style, as in "Inter Medium".
  std::string legacy_family() const;
  FaceStyle style() const;
  /// Its place in a collection.
  unsigned index() const { return hb_face_get_index(face_.get()); }
  bool covers(char32_t character) const;
  hb_face_t* handle() const { return face_.get(); }

 private:
  Face(MappedFile file, unsigned index);
  bool has_outlines() const;

  MappedFile file_;
  Owned<hb_face_t, hb_face_destroy> face_;
  std::string family_;
};

/// Orders faces by how well they suit `query`: by width, then slant, then weight.
bool suits_better(const FaceStyle& a, const FaceStyle& b, const FontQuery& query);

/// The same for names that differ only in ASCII case and spaces.
std::string family_key(std::string_view family);

}  // namespace steadylight::assets
