#include "design/figma/value.h"

#include <simdjson.h>

#include <algorithm>

#include "base/json_syntax.h"
#include "design/reading.h"

namespace steadylight::design::figma {
namespace {

void copy_element(simdjson::dom::element element, Value& value) {
  if (simdjson::dom::object object; !element.get(object)) {
    value.kind = Value::Kind::Object;
    value.items.reserve(object.size());
    for (const simdjson::dom::key_value_pair member : object) {
      copy_element(member.value, value.items.emplace_back(Value{.key = member.key}));
    }
  } else if (simdjson::dom::array array; !element.get(array)) {
    value.kind = Value::Kind::Array;
    value.items.reserve(array.size());
    for (const simdjson::dom::element item : array) copy_element(item, value.items.emplace_back());
  } else if (!element.get(value.text)) {
    value.kind = Value::Kind::Text;
  } else if (!element.get(value.scalar)) {
    value.kind = Value::Kind::Number;
  } else if (bool flag = false; !element.get(flag)) {
    value.kind = Value::Kind::Boolean;
    value.scalar = flag ? 1 : 0;
  }
}

}  // namespace

const Value kNull;

const Value& Value::operator[](std::string_view name) const {
  if (kind != Kind::Object) return kNull;
  for (const Value& member : items) {
    if (member.key == name) return member;
  }
  return kNull;
}

const Value& Value::at(std::size_t index) const {
  return index < items.size() ? items[index] : kNull;
}

float Value::number(float fallback) const {
  return kind == Kind::Number ? tame(scalar, fallback) : fallback;
}

Value& Value::add(std::string_view name, Value member) & {
  member.key = name;
  if (member) items.push_back(std::move(member));
  return *this;
}

Value Value::add(std::string_view name, Value member) && {
  return std::move(add(name, std::move(member)));
}

Result<Json> parse_json(std::string_view text) {
  // A comma or a bracket comes before each value, which takes far more memory than its text.
  constexpr int kMaxValues = 20'000'000;
  if (std::count_if(text.begin(), text.end(),
                    [](char c) { return c == ',' || c == '[' || c == '{'; }) > kMaxValues) {
    return fail("the JSON has over {} values: fetch only the nodes that you need", kMaxValues);
  }
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  const simdjson::error_code error = parser.parse(text.data(), text.size()).get(root);
  if (error == simdjson::DEPTH_ERROR) return fail("the JSON is nested too deep");
  if (error) {
    return fail("the JSON is cut short or damaged: {}",
                find_json_mistake(text).value_or(simdjson::error_message(error)));
  }
  Json json;
  copy_element(root, json.root);
  json.strings = std::shared_ptr<const std::uint8_t[]>(std::move(parser.doc.string_buf));
  return json;
}

}  // namespace steadylight::design::figma
