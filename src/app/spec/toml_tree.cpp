#include "app/spec/toml_tree.h"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>

#include "base/json_text.h"

namespace steadylight::app {
namespace {

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
constexpr std::size_t kMaxDotsInLine = 4000;

TomlValue convert(const toml::node& node, std::string_view key, const std::string& path) {
  TomlValue value{.key = std::string(key),
                  .origin = fmt::format("{}:{}", path, std::max(node.source().begin.line, 1U))};
  if (const auto* table = node.as_table()) {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [name, item] : *table) entries.emplace_back(&name, &item);
    std::ranges::sort(entries, [](const auto& a, const auto& b) {
      return a.first->source().begin < b.first->source().begin;
    });
    for (const auto& [name, item] : entries) value.items.push_back(convert(*item, *name, path));
  } else if (const auto* list = node.as_array()) {
    value.kind = TomlValue::Kind::List;
    for (const toml::node& item : *list) value.items.push_back(convert(item, key, path));
  } else if (const auto* text = node.as_string()) {
    value.kind = TomlValue::Kind::Text;
    value.text = text->get();
  } else if (const auto* flag = node.as_boolean()) {
    value.kind = TomlValue::Kind::Boolean;
    value.number = flag->get() ? 1 : 0;
    value.text = flag->get() ? "true" : "false";
  } else if (node.is_number()) {
    value.kind = TomlValue::Kind::Number;
    value.number = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                     : node.as_floating_point()->get();
    value.text = fmt::format("{}", value.number);
  } else {
    value.kind = TomlValue::Kind::Date;
  }
  return value;
}

Result<> check_before_parsing(std::string_view text, const std::string& path) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    return fail("{}: the file is saved as UTF-16; TOML must be saved as UTF-8", path);
  }
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char character : text) {
    if (character == '\n') {
      ++line;
      dots = 0;
    } else if (character == '.' && ++dots > kMaxDotsInLine) {
      return fail("{}:{}: the line has over {} dots", path, line, kMaxDotsInLine);
    }
  }
  return {};
}

}  // namespace

Result<TomlValue> parse_toml(std::string_view text, const std::string& path) {
  SL_TRY(check_before_parsing(text, path));
  try {
    return convert(toml::parse(text), "", path);
  } catch (const toml::parse_error& error) {
    return fail("{}:{}: {}", path, error.source().begin.line, error.description());
  }
}

std::string toml_string(std::string_view text) {
  return json_string(text);  // TOML has all the escapes that it writes.
}

}  // namespace steadylight::app
