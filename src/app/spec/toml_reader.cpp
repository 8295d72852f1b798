#include "app/spec/toml_reader.h"

#include <algorithm>
#include <cmath>

#include "base/nearest_name.h"

namespace steadylight::app {
namespace {

std::string_view kind_name(TomlValue::Kind kind) {
  constexpr std::array<std::string_view, 6> kNames{"true or false", "a number", "text in quotes",
                                                   "a list",        "a table",  "a date"};
  return kNames[static_cast<std::size_t>(kind)];
}

/// Reads a number from `least` to `most`, or reports it and gives 0.
double number_within(const TomlInput& input, double least, double most) {
  if (!input.expect(TomlValue::Kind::Number)) return 0;
  const TomlValue& value = input.value;
  if (value.number >= least && value.number <= most) return value.number;
  input.problems.add(value.origin, "'{}' must be from {} to {}, not {}", value.key, least, most,
                     value.text);
  return 0;
}

}  // namespace

bool TomlInput::expect(TomlValue::Kind kind) const {
  if (value.kind == kind) return true;
  problems.add(value.origin, "'{}' must be {}, not {}", value.key, kind_name(kind),
               kind_name(value.kind));
  return false;
}

std::string TomlInput::path() const {
  expect(TomlValue::Kind::Text);
  return value.text.starts_with('/') ? value.text : std::string(folder) + value.text;
}

std::optional<std::size_t> TomlInput::one_of(std::initializer_list<std::string> words) const {
  const auto* found = std::ranges::find(words, value.text);
  if (found != words.end()) return found - words.begin();
  std::string all;
  for (const std::string& word : words) all += (all.empty() ? "" : ", ") + toml_string(word);
  problems.add(value.origin, "'{}' must be one of {}, not '{}'", value.key, all, value.text);
  return std::nullopt;
}

TomlSection::~TomlSection() {
  for (const TomlValue& item : input_.value.items) {
    if (std::ranges::find(known_, item.key) != known_.end()) continue;
    const bool is_cut_name = item.kind == TomlValue::Kind::Table && !item.key.empty() &&
                             !input_.value.key.empty() && std::isupper(item.key.front() & 0x7f);
    const std::string hint = is_cut_name
                                 ? fmt::format("; a name with dots needs quotes, as in \"{}.{}\"",
                                               input_.value.key, item.key)
                                 : nearest_name_hint(item.key, known_);
    problems().add(item.origin, "unknown key '{}'{}", item.key, hint);
  }
}

std::optional<TomlInput> TomlSection::find(std::string_view key) {
  known_.emplace_back(key);
  const auto found = std::ranges::find(input_.value.items, key, &TomlValue::key);
  if (found == input_.value.items.end()) return std::nullopt;
  return input_.at(*found);
}

bool TomlSection::read_path(std::string_view key, std::string& target) {
  const auto found = find(key);
  if (found) target = found->path();
  return found.has_value();
}

void TomlSection::read_paths(std::string_view key, std::vector<std::string>& target) {
  const auto found = find(key);
  if (!found) return;
  if (found->value.kind != TomlValue::Kind::List) return target.push_back(found->path());
  for (const TomlValue& item : found->value.items) target.push_back(found->at(item).path());
}

void TomlSection::report_missing(std::string_view key) const {
  const std::string& name = input_.value.key;
  problems().add(origin(), "{} needs the key '{}'", name.empty() ? "the file" : "'" + name + "'",
                 key);
}

void read_toml(const TomlInput& input, std::string& target) {
  if (input.expect(TomlValue::Kind::Text)) target = input.value.text;
}

void read_toml(const TomlInput& input, bool& target) {
  if (input.expect(TomlValue::Kind::Boolean)) target = input.value.number != 0;
}

void read_toml(const TomlInput& input, double& target) {
  target = number_within(input, -1e30, 1e30);
}

void read_toml(const TomlInput& input, float& target) {
  target = static_cast<float>(number_within(input, -1e30, 1e30));
}

void read_toml(const TomlInput& input, int& target) {
  const double number = number_within(input, -2e9, 2e9);
  target = static_cast<int>(number);
  if (target != number) {
    input.problems.add(input.value.origin, "'{}' must be a whole number", input.value.key);
  }
}

void read_toml(const TomlInput& input, Duration& target) {
  target = from_seconds(number_within(input, 0, 1e10) / 1000);
}

}  // namespace steadylight::app
