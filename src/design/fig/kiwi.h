#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "design/figma/value.h"

// Kiwi, the binary encoding of .fig files. Each function may reject() the file.
namespace steadylight::design::fig {

using figma::Value;

/// Owns the texts that values borrow and the file does not hold.
class Texts {
 public:
  Value keep(std::string text) { return Value::of_text(kept_.emplace_back(std::move(text))); }

 private:
  std::deque<std::string> kept_;
};

/// The types of one file. It borrows their names from `bytes`.
///
/// An enum decodes as its name, an array of bytes as Bytes, and a GUID as the text "s:l", or as ""
/// if it stands for none.
class Schema {
 public:
  /// `outline` names the fields that scan() decodes, in whichever type they occur.
  Schema(std::string_view bytes, std::span<const std::string_view> outline);

  /// Gives `visit` each item of each array in the file's one "Message", with the array's name and
  /// the item's bytes.
  void scan(
      std::string_view message, Texts& texts,
      const std::function<void(std::string_view, const Value&, std::string_view)>& visit) const;

  /// Decodes all the fields of an item of "nodeChanges".
  Value decode_node(std::string_view bytes, Texts& texts) const;

 private:
  class Decoder;
  enum class Kind : std::uint8_t { Enum, Struct, Message };
  struct Field {
    std::string_view name;
    int type = 0;
    bool is_array = false;
    std::uint32_t id = 0;
    bool in_outline = false;
  };
  struct Type {
    std::string_view name;
    Kind kind = Kind::Enum;
    /// Sorted by id, but for a struct's.
    std::vector<Field> fields;
    bool is_guid = false;

    const Field* find(std::uint32_t id) const;
  };

  int index_of(std::string_view name) const;

  std::vector<Type> types_;
  int node_type_ = 0;
};

}  // namespace steadylight::design::fig
