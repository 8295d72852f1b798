#include "assets/font/system_fonts.h"

#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <memory>
#include <span>
#include <tuple>

#include "base/shared_library.h"

namespace steadylight::assets {
namespace {

struct Fontconfig : SharedLibrary {
  SL_IMPORT(FcCharSetHasChar);
  SL_IMPORT(FcConfigSubstitute);
  SL_IMPORT(FcDefaultSubstitute);
  SL_IMPORT(FcFontList);
  SL_IMPORT(FcFontMatch);
  SL_IMPORT(FcFontSetDestroy);
  SL_IMPORT(FcNameParse);
  SL_IMPORT(FcObjectSetBuild);
  SL_IMPORT(FcObjectSetDestroy);
  SL_IMPORT(FcPatternAddString);
  SL_IMPORT(FcPatternDestroy);
  SL_IMPORT(FcPatternGetCharSet);
  SL_IMPORT(FcPatternGetInteger);
  SL_IMPORT(FcPatternGetString);

  auto own(FcPattern* pattern) const {
    return std::unique_ptr<FcPattern, decltype(FcPatternDestroy)>(pattern, FcPatternDestroy);
  }
  auto parse(const std::string& pattern) const { return own(FcNameParse(bytes_of(pattern))); }
  std::string text(const FcPattern* pattern, const char* property) const {
    FcChar8* value = nullptr;
    if (FcPatternGetString(pattern, property, 0, &value) != FcResultMatch) return {};
    return reinterpret_cast<const char*>(value);
  }
  static const FcChar8* bytes_of(const std::string& text) {
    return reinterpret_cast<const FcChar8*>(text.c_str());
  }
};

Result<const Fontconfig*> fontconfig() {
  return load_library<Fontconfig>("libfontconfig.so.1");
}

}  // namespace

Result<std::vector<SystemFace>> system_faces_of(const std::string& family) {
  // The bits above it number the named instances of a variable font.
  constexpr int kFaceMask = 0xffff;
  SL_TRY_ASSIGN(const Fontconfig* fc, fontconfig());
  const auto pattern = fc->parse(":outline=true");
  fc->FcPatternAddString(pattern.get(), FC_FAMILY, Fontconfig::bytes_of(family));
  const std::unique_ptr<FcObjectSet, decltype(fc->FcObjectSetDestroy)> wanted(
      fc->FcObjectSetBuild(FC_FILE, FC_INDEX, nullptr), fc->FcObjectSetDestroy);
  const std::unique_ptr<FcFontSet, decltype(fc->FcFontSetDestroy)> found(
      fc->FcFontList(nullptr, pattern.get(), wanted.get()), fc->FcFontSetDestroy);
  std::vector<SystemFace> faces;
  if (!found) return faces;
  for (const FcPattern* font : std::span(found->fonts, found->nfont)) {
    int index = 0;
    fc->FcPatternGetInteger(font, FC_INDEX, 0, &index);
    faces.push_back({fc->text(font, FC_FILE), static_cast<unsigned>(index & kFaceMask)});
  }
  std::sort(faces.begin(), faces.end(), [](const SystemFace& a, const SystemFace& b) {
    return std::tie(a.path, a.index) < std::tie(b.path, b.index);
  });
  return faces;
}

Result<std::vector<SystemFace>> system_faces_covering(char32_t character) {
  SL_TRY_ASSIGN(const Fontconfig* fc, fontconfig());
  const auto pattern = fc->parse(fmt::format("sans\\-serif:outline=true:color=false:charset={:x}",
                                             static_cast<std::uint32_t>(character)));
  fc->FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
  fc->FcDefaultSubstitute(pattern.get());
  FcResult result{};
  const auto best = fc->own(fc->FcFontMatch(nullptr, pattern.get(), &result));
  FcCharSet* characters = nullptr;
  if (!best || fc->FcPatternGetCharSet(best.get(), FC_CHARSET, 0, &characters) != FcResultMatch ||
      fc->FcCharSetHasChar(characters, character) == FcFalse) {
    return {};
  }
  return system_faces_of(fc->text(best.get(), FC_FAMILY));
}

}  // namespace steadylight::assets
