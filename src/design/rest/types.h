#pragma once

#include <optional>
#include <string>

#include "design/figma/value.h"

namespace steadylight::design::rest {

/// The first member of `object`, at any depth, that we read and that has another type than the API
/// gives it: "'fills': item 1: 'opacity' must be a number". Null stands for an absent member.
std::optional<std::string> find_wrong_type(const figma::Value& object);

}  // namespace steadylight::design::rest
