#include "design/figma/json.h"

#include <algorithm>

#include "base/json_syntax.h"

namespace steadylight::design::figma {

void copy_element(Element element, Value& value, std::string_view left_out) {
  if (simdjson::dom::object object; !element.get(object)) {
    value.kind = Value::Kind::Object;
    value.items.reserve(object.size());
    for (const simdjson::dom::key_value_pair member : object) {
      if (!left_out.empty() && member.key == left_out) continue;
      Value& copy = value.items.emplace_back();
      copy.key = member.key;
      copy_element(member.value, copy);
    }
  } else if (simdjson::dom::array array; !element.get(array)) {
    value.kind = Value::Kind::Array;
    value.items.reserve(array.size());
    for (const Element item : array) copy_element(item, value.items.emplace_back());
  } else if (!element.get(value.text)) {
    value.kind = Value::Kind::Text;
  } else if (!element.get(value.scalar)) {
    value.kind = Value::Kind::Number;
  } else if (bool flag = false; !element.get(flag)) {
    value.kind = Value::Kind::Boolean;
    value.scalar = flag ? 1 : 0;
  }
}

Result<std::shared_ptr<simdjson::dom::document>> parse_document(std::string_view text) {
  // A comma or a bracket comes before each value, which takes far more memory than its text.
  constexpr std::ptrdiff_t kMaxValues = 20'000'000;
  const auto starts_value = [](char c) { return c == ',' || c == '[' || c == '{'; };
  if (std::ssize(text) > kMaxValues && std::ranges::count_if(text, starts_value) > kMaxValues) {
    return fail("the JSON has over {} values: fetch only the nodes that you need", kMaxValues);
  }
  simdjson::dom::parser parser;
  const simdjson::error_code error = parser.parse(text.data(), text.size()).error();
  if (error == simdjson::DEPTH_ERROR) return fail("the JSON is nested too deep");
  if (error) {
    return fail("the JSON is cut short or damaged: {}",
                find_json_mistake(text).value_or(simdjson::error_message(error)));
  }
  return std::make_shared<simdjson::dom::document>(std::move(parser.doc));
}

Result<Json> parse_json(std::string_view text) {
  SL_TRY_ASSIGN(const auto document, parse_document(text));
  Json json{.strings = document};
  copy_element(document->root(), json.root);
  return json;
}

}  // namespace steadylight::design::figma
