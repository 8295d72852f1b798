#include "design/fig/canvas.h"

#include <algorithm>
#include <array>

#include "design/fig/unpack.h"
#include "design/reading.h"

namespace steadylight::design::fig {
namespace {

constexpr std::size_t kMaxRecords = 2'000'000;
constexpr auto kOutlineFields = std::to_array<std::string_view>(
    {"guid", "parentIndex", "position", "type", "name", "key", "phase", "isStateGroup",
     "resizeToFit", "internalOnly", "symbolData", "symbolID", "bytes"});

/// The header is "fig-kiwi" and a version, which we need not know: the schema follows.
std::string_view after_header(std::string_view bytes) {
  constexpr std::size_t kHeaderSize = 12;
  if (!bytes.starts_with("fig-kiwi"))
    reject("not a Figma Design file (it may be FigJam or Slides)");
  return bytes.substr(std::min(kHeaderSize, bytes.size()));
}

std::string_view rest_type(const Value& outline) {
  const Value& type = outline["type"];
  if (type.text == "FRAME" && outline["isStateGroup"].flag()) return "COMPONENT_SET";
  if (type.text == "FRAME" && outline["resizeToFit"].flag()) return "GROUP";
  return type.choose<std::string_view>(
      {{"SYMBOL", "COMPONENT"}, {"ROUNDED_RECTANGLE", "RECTANGLE"}}, type.text);
}

}  // namespace

Canvas::Canvas(std::string_view bytes)
    : unread_(after_header(bytes)),
      schema_bytes_(take_chunk(unread_)),
      message_(take_chunk(unread_)),
      schema_(schema_bytes_, kOutlineFields) {
  schema_.scan(message_, texts_,
               [&](std::string_view list, const Value& item, std::string_view own) {
                 if (records_.size() + blobs_.size() > kMaxRecords) {
                   reject("the file has over {} layers and paths", kMaxRecords);
                 }
                 if (list == "nodeChanges") add_record(item, own);
                 if (list == "blobs") blobs_.push_back(item["bytes"].text);
               });
  link_records();
}

void Canvas::add_record(const Value& outline, std::string_view bytes) {
  if (outline["phase"].text == "REMOVED") return;
  records_.push_back({.bytes = bytes,
                      .id = outline["guid"].text,
                      .type = rest_type(outline),
                      .name = outline["name"].text,
                      .parent = outline["parentIndex"]["guid"].text,
                      .position = outline["parentIndex"]["position"].text,
                      .symbol = outline["symbolData"]["symbolID"].text,
                      .internal = outline["internalOnly"].flag()});
  if (const Value& key = outline["key"]) ids_by_key_.emplace(key.text, records_.back().id);
}

void Canvas::link_records() {
  for (Record& record : records_) {
    if (!record.id.empty()) by_id_.emplace(record.id, &record);
    if (record.type == "DOCUMENT") document_ = &record;
  }
  if (!document_) reject("the canvas data holds no document");
  for (const Record& record : records_) {
    const auto parent = by_id_.find(record.parent);
    if (parent != by_id_.end() && &record != document_) parent->second->children.push_back(&record);
  }
  for (Record& record : records_) {
    std::sort(record.children.begin(), record.children.end(), [](const Record* a, const Record* b) {
      return std::pair(a->position, a) < std::pair(b->position, b);
    });
  }
}

const Record* Canvas::find(std::string_view id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

std::string_view Canvas::id_in(const Value& reference) const {
  if (!reference["guid"].text.empty()) return reference["guid"].text;
  const std::string_view key = reference["assetRef"]["key"].text;
  const auto found = ids_by_key_.find(key);
  return key.empty() || found == ids_by_key_.end() ? key : found->second;
}

std::string_view Canvas::blob(const Value& index) const {
  const float at = index.number(-1);
  return at >= 0 && at < static_cast<float>(blobs_.size()) ? blobs_[static_cast<int>(at)] : "";
}

SharedPath Canvas::glyph(const Value& index) {
  const std::string_view bytes = blob(index);
  SharedPath& known = glyphs_[bytes];
  if (!known) {
    auto outline = std::make_shared<Path>();
    outline->append(figma::read_path_blob(bytes), Transform::scale(1, -1));
    known = std::move(outline);
  }
  return known;
}

}  // namespace steadylight::design::fig
