#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "design/fig/kiwi.h"
#include "design/figma/layer.h"

namespace steadylight::design::fig {

/// A node of the file, of which only the outline is decoded.
struct Record {
  std::string_view bytes;
  std::string_view id;
  /// In the words of the REST API.
  std::string_view type;
  std::string_view name;
  std::string_view parent;
  std::string_view position;
  /// An instance's component.
  std::string_view symbol;
  bool internal = false;
  std::vector<const Record*> children;
};

/// The content of canvas.fig. The constructor may reject() it.
class Canvas {
 public:
  explicit Canvas(std::string_view bytes);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  const std::vector<Record>& records() const { return records_; }
  const Record& document() const { return *document_; }
  /// Null if there is none.
  const Record* find(std::string_view id) const;
  /// The id in a reference to a style, variable or component: its own, or that of the file's copy
  /// of a library's asset. Failing that, the asset's key.
  std::string_view id_in(const Value& reference) const;

  Value decode(const Record& record, Texts& texts) const {
    return schema_.decode_node(record.bytes, texts);
  }
  /// Empty if there is none.
  std::string_view blob(const Value& index) const;
  /// One object per glyph, with y down.
  SharedPath glyph(const Value& index);

  figma::Components components;
  Variables variables;

 private:
  void add_record(const Value& outline, std::string_view bytes);
  void link_records();

  std::string_view unread_;
  std::string schema_bytes_;
  std::string message_;
  Schema schema_;
  Texts texts_;
  std::vector<Record> records_;
  std::vector<std::string_view> blobs_;
  std::unordered_map<std::string_view, Record*> by_id_;
  std::unordered_map<std::string_view, std::string_view> ids_by_key_;
  std::unordered_map<std::string_view, SharedPath> glyphs_;
  const Record* document_ = nullptr;
};

}  // namespace steadylight::design::fig
