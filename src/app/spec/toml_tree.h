#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/base/result.h"

namespace steadylight::app {

inline constexpr std::size_t kMaxTomlBytes = 4 << 20;

/// A parsed TOML value. It keeps the TOML library out of all other files.
struct TomlValue {
  enum class Kind : std::uint8_t { Boolean, Number, Text, List, Table, Date };

  Kind kind = Kind::Table;
  /// Its key. The items of a list have the list's.
  std::string key;
  /// The file and line, as in "app.toml:12".
  std::string origin;
  /// Also a boolean's, as 0 or 1.
  double number = 0;
  /// Also a number or a boolean, as text.
  std::string text;
  /// Of a list or a table, in the order of the file.
  std::vector<TomlValue> items;
};

/// `path` only names the file in origins and errors.
Result<TomlValue> parse_toml(std::string_view text, const std::string& path);

/// `text` as a TOML string, with its quotes.
std::string toml_string(std::string_view text);

}  // namespace steadylight::app
