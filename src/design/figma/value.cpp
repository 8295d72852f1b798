#include "design/figma/value.h"

#include "design/reading.h"

namespace steadylight::design::figma {

const Value kNull;

const Value& Value::at(std::size_t index) const {
  return index < items.size() ? items[index] : kNull;
}

float Value::number(float fallback) const {
  return kind == Kind::Number ? tame(scalar, fallback) : fallback;
}

Value& Value::add(std::string_view name, Value member) & {
  constexpr std::size_t kUsualMembers = 6;
  if (!member) return *this;
  member.key = name;
  if (items.empty()) items.reserve(kUsualMembers);
  items.push_back(std::move(member));
  return *this;
}

Value Value::add(std::string_view name, Value member) && {
  return std::move(add(name, std::move(member)));
}

}  // namespace steadylight::design::figma
