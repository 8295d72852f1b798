#include "assets/font/face.h"

#include <hb-ot.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>
#include <tuple>

namespace steadylight::assets {
namespace {

constexpr std::size_t kMaxFontFileBytes = 512 << 20;
constexpr unsigned kMaxFacesPerFile = 256;

using Blob = Owned<hb_blob_t, hb_blob_destroy>;

Blob blob_of(std::string_view bytes) {
  return Blob(
      hb_blob_create(bytes.data(), bytes.size(), HB_MEMORY_MODE_READONLY, nullptr, nullptr));
}

std::string name_of(hb_face_t* face, hb_ot_name_id_t id) {
  std::array<char, 256> text;
  unsigned size = text.size();
  hb_ot_name_get_utf8(face, id, HB_LANGUAGE_INVALID, &size, text.data());
  return {text.data(), size};
}

std::optional<unsigned> table_word(hb_face_t* face, const char* table, unsigned offset) {
  const Blob blob(hb_face_reference_table(face, hb_tag_from_string(table, 4)));
  unsigned size = 0;
  const auto* data = reinterpret_cast<const unsigned char*>(hb_blob_get_data(blob.get(), &size));
  if (size < offset + 2) return {};
  return data[offset] << 8 | data[offset + 1];
}

StyleRange axis_range(hb_face_t* face, hb_tag_t axis, float otherwise) {
  hb_ot_var_axis_info_t info{};
  if (hb_ot_var_find_axis_info(face, axis, &info) == 0) return {otherwise, otherwise};
  return {info.min_value, info.max_value};
}

auto mismatch(const FaceStyle& style, const FontQuery& query) {
  const float width = std::clamp(query.width, style.width.least, style.width.most);
  const float weight = std::clamp(query.weight, style.weight.least, style.weight.most);
  return std::tuple(std::abs(width - query.width), !(query.italic ? style.italic : style.upright),
                    std::abs(weight - query.weight), -weight);
}

}  // namespace

Face::Face(MappedFile file, unsigned index)
    : file_(std::move(file)),
      face_(hb_face_create(blob_of(file_.bytes()).get(), index)),
      family_(name_of(face_.get(), HB_OT_NAME_ID_TYPOGRAPHIC_FAMILY)) {
  if (family_.empty()) family_ = legacy_family();
}

Result<std::vector<Face>> Face::read(const std::string& path) {
  SL_TRY_ASSIGN(const MappedFile file, MappedFile::open(path, kMaxFontFileBytes));
  if (file.bytes().starts_with("wOF")) {
    return fail("{}: a web font (WOFF); use the font's TTF or OTF file", path);
  }
  const unsigned count = std::min(hb_face_count(blob_of(file.bytes()).get()), kMaxFacesPerFile);
  if (count == 0) return fail("{}: not a TrueType or OpenType font", path);
  std::vector<Face> faces;
  for (unsigned index = 0; index < count; ++index) {
    Face face(file, index);
    if (!face.family().empty() && face.has_outlines()) faces.push_back(std::move(face));
  }
  if (faces.empty()) return fail("{}: the font is damaged, or has no outlines", path);
  return faces;
}

// Reads only the table directory, which keeps the scan of a folder off the other pages.
bool Face::has_outlines() const {
  const auto has = [&](const char* table) {
    const Blob blob(hb_face_reference_table(handle(), hb_tag_from_string(table, 4)));
    return hb_blob_get_length(blob.get()) > 0;
  };
  return has("cmap") && has("hmtx") && (has("glyf") || has("CFF ") || has("CFF2"));
}

std::string Face::legacy_family() const {
  return name_of(handle(), HB_OT_NAME_ID_FONT_FAMILY);
}

FaceStyle Face::style() const {
  constexpr unsigned kWeightClass = 4, kWidthClass = 6, kSelection = 62;
  constexpr unsigned kItalicOrOblique = 1 | 1 << 9;
  constexpr std::array<float, 9> kWidths{50, 62.5, 75, 87.5, 100, 112.5, 125, 150, 200};
  const unsigned weight = table_word(handle(), "OS/2", kWeightClass).value_or(400);
  const unsigned width = std::clamp(table_word(handle(), "OS/2", kWidthClass).value_or(5), 1U, 9U);
  const bool slanted =
      (table_word(handle(), "OS/2", kSelection).value_or(0) & kItalicOrOblique) != 0;
  const bool can_slant = axis_range(handle(), HB_OT_TAG_VAR_AXIS_ITALIC, 0).most > 0 ||
                         axis_range(handle(), HB_OT_TAG_VAR_AXIS_SLANT, 0).least < 0;
  return {.weight = axis_range(handle(), HB_OT_TAG_VAR_AXIS_WEIGHT, weight),
          .width = axis_range(handle(), HB_OT_TAG_VAR_AXIS_WIDTH, kWidths[width - 1]),
          .upright = !slanted,
          .italic = slanted || can_slant};
}

bool Face::covers(char32_t character) const {
  const Owned<hb_font_t, hb_font_destroy> font(hb_font_create(handle()));
  hb_codepoint_t glyph = 0;
  return hb_font_get_nominal_glyph(font.get(), character, &glyph) != 0;
}

bool suits_better(const FaceStyle& a, const FaceStyle& b, const FontQuery& query) {
  return mismatch(a, query) < mismatch(b, query);
}

std::string family_key(std::string_view family) {
  std::string key;
  for (const unsigned char letter : family) {
    if (std::isspace(letter) == 0) key += static_cast<char>(std::tolower(letter));
  }
  return key;
}

}  // namespace steadylight::assets
