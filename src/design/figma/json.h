#pragma once

#include <simdjson.h>

#include <memory>
#include <string_view>

#include "design/figma/value.h"

// JSON as simdjson holds it, which takes a fifth of the memory of Values.
namespace steadylight::design::figma {

using Element = simdjson::dom::element;

Result<std::shared_ptr<simdjson::dom::document>> parse_document(std::string_view text);

/// It borrows the document's strings. An object's member named `left_out` is not copied.
void copy_element(Element element, Value& value, std::string_view left_out = {});

}  // namespace steadylight::design::figma
