#include "assets/font/face.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>
#include <tuple>

#include "assets/font/font_tables.h"
#include "base/file.h"

namespace steadylight::assets {
namespace {

using Blob = HbOwned<hb_blob_t>;

/// A copy: HarfBuzz checks a table once, so a mapped file that is overwritten would crash it.
Result<Blob> blob_of_font(const std::string& path) {
  SL_TRY_ASSIGN(const RegularFile file, open_regular_file(path));
  SL_TRY_ASSIGN(std::string content, read_file(path, file.size));
  auto copy = std::make_unique<std::string>(std::move(content));
  const std::string_view bytes = *copy;
  return Blob(hb().hb_blob_create(bytes.data(), bytes.size(), HB_MEMORY_MODE_READONLY,
                                  copy.release(),
                                  [](void* owned) { delete static_cast<std::string*>(owned); }));
}

std::string name_of(hb_face_t* face, hb_ot_name_id_t id) {
  std::array<char, 256> text;
  unsigned size = text.size();
  hb().hb_ot_name_get_utf8(face, id, HB_LANGUAGE_INVALID, &size, text.data());
  return {text.data(), size};
}

std::optional<unsigned> table_word(const Blob& table, unsigned offset) {
  unsigned size = 0;
  const auto* data =
      reinterpret_cast<const unsigned char*>(hb().hb_blob_get_data(table.get(), &size));
  if (size < offset + 2) return {};
  return data[offset] << 8 | data[offset + 1];
}

StyleRange axis_range(hb_face_t* face, hb_tag_t axis, float otherwise) {
  hb_ot_var_axis_info_t info{};
  if (hb().hb_ot_var_find_axis_info(face, axis, &info) == 0) return {otherwise, otherwise};
  return {info.min_value, info.max_value};
}

auto mismatch(const FaceStyle& style, const FontQuery& query) {
  const float width = std::clamp(query.width, style.width.least, style.width.most);
  const float weight = std::clamp(query.weight, style.weight.least, style.weight.most);
  return std::tuple(std::abs(width - query.width), !(query.italic ? style.italic : style.upright),
                    std::abs(weight - query.weight), -weight);
}

FaceStyle style_of(hb_face_t* face) {
  constexpr unsigned kWeightClass = 4, kWidthClass = 6, kSelection = 62;
  constexpr unsigned kItalicOrOblique = 1 | 1 << 9;
  constexpr std::array<float, 9> kWidths{50, 62.5, 75, 87.5, 100, 112.5, 125, 150, 200};
  const Blob table(hb().hb_face_reference_table(face, tag_of("OS/2")));
  const unsigned weight = table_word(table, kWeightClass).value_or(400);
  const unsigned width = std::clamp(table_word(table, kWidthClass).value_or(5), 1U, 9U);
  const bool slanted = (table_word(table, kSelection).value_or(0) & kItalicOrOblique) != 0;
  const bool can_slant = axis_range(face, HB_OT_TAG_VAR_AXIS_ITALIC, 0).most > 0 ||
                         axis_range(face, HB_OT_TAG_VAR_AXIS_SLANT, 0).least < 0;
  return {.weight = axis_range(face, HB_OT_TAG_VAR_AXIS_WEIGHT, weight),
          .width = axis_range(face, HB_OT_TAG_VAR_AXIS_WIDTH, kWidths[width - 1]),
          .upright = !slanted,
          .italic = slanted || can_slant};
}

bool has_outlines(const FontTables& tables, unsigned face) {
  const auto has = [&](const char* table) { return tables.has(face, table); };
  return has("cmap") && has("hmtx") && (has("glyf") || has("CFF ") || has("CFF2"));
}

}  // namespace

Face::Face(std::string path, unsigned index, hb_face_t* face)
    : path_(std::move(path)),
      index_(index),
      legacy_family_(name_of(face, HB_OT_NAME_ID_FONT_FAMILY)),
      family_(name_of(face, HB_OT_NAME_ID_TYPOGRAPHIC_FAMILY)),
      style_(style_of(face)) {
  if (family_.empty()) family_ = legacy_family_;
}

Result<std::vector<Face>> Face::scan(const std::string& path) {
  SL_TRY_ASSIGN(const FontTables tables, FontTables::open(path));
  std::vector<Face> faces;
  for (unsigned index = 0; index < tables.face_count(); ++index) {
    if (!has_outlines(tables, index)) continue;
    Face face(path, index, tables.face(index).get());
    if (!face.family().empty()) faces.push_back(std::move(face));
  }
  if (faces.empty()) return fail("{}: the font is damaged, or has no outlines", path);
  return faces;
}

bool Face::covers(char32_t character) const {
  if (!characters_) {
    characters_.reset(hb().hb_set_create());
    if (const auto tables = FontTables::open(path_); tables && index_ < tables->face_count())
      hb().hb_face_collect_unicodes(tables->face(index_).get(), characters_.get());
  }
  return hb().hb_set_has(characters_.get(), character) != 0;
}

Result<hb_face_t*> Face::load() const {
  if (!loaded_) {
    SL_TRY_ASSIGN(const Blob blob, blob_of_font(path_));
    HbOwned<hb_face_t> face(hb().hb_face_create(blob.get(), index_));
    if (name_of(face.get(), HB_OT_NAME_ID_FONT_FAMILY) != legacy_family_)
      return fail("{}: the font has changed since its folder was read", path_);
    loaded_ = std::move(face);
  }
  return loaded_.get();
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
