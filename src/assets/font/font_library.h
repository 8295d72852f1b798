#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "steadylight/base/result.h"

namespace steadylight::assets {

/// One face at one setting of its variable axes. It lives as long as its library.
class Font;

/// The four letters that name an OpenType axis or feature, such as {'t', 'n', 'u', 'm'}.
using FontTag = std::array<char, 4>;

struct FontAxis {
  FontTag tag{};
  float value = 0;

  auto operator<=>(const FontAxis&) const = default;
};

struct FontQuery {
  /// The typographic family name. Letter case and spaces do not count.
  std::string family;
  float weight = 400;
  bool italic = false;
  /// In percent of the normal width.
  float width = 100;
  /// Settings of a variable font. They win over the three values above.
  std::vector<FontAxis> axes;

  auto operator<=>(const FontQuery&) const = default;
};

struct FontSources {
  /// Folders, searched with their subfolders, or single font files.
  std::vector<std::string> folders;
  /// Stands in for a family that is not found. If empty, such a family is an error.
  std::string fallback_family;
  /// Whether to ask fontconfig for what the folders lack. With both folders and a fallback family,
  /// it is asked only for the fallback family itself and for missing characters.
  bool use_system_fonts = true;
};

/// Finds fonts and owns them. One thread at a time may use it, its fonts and their paragraphs.
class FontLibrary {
 public:
  /// Reads only the names and styles of the fonts. Fails if a folder cannot be read, or if the
  /// fallback family does not exist.
  static Result<std::unique_ptr<FontLibrary>> open(FontSources sources);
  ~FontLibrary();

  /// The face of that family with the nearest width, slant and weight; the heavier on a tie. Equal
  /// queries give the same object. An empty family means the fallback, or else any font.
  Result<Font*> find(FontQuery query);

  /// Whether `family` exists without the help of the fallback.
  bool has_family(const std::string& family);

  /// A font in the style of `like` that has `character`. Null if there is none.
  Font* find_covering(char32_t character, const Font& like);

 private:
  struct State;
  explicit FontLibrary(FontSources sources);

  std::unique_ptr<State> state_;
};

}  // namespace steadylight::assets
