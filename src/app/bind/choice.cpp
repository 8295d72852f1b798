#include "app/bind/choice.h"

#include <algorithm>
#include <limits>

#include "base/nearest_name.h"
#include "signals/text/words.h"

namespace steadylight::app {
namespace {

using guard::same_letters;

/// Reads "3", "true", "1..6", "..0" and "100..".
std::optional<std::array<double, 2>> parse_range(std::string_view key) {
  if (same_letters(key, "true")) return {{1, 1}};
  if (same_letters(key, "false")) return {{0, 0}};
  constexpr double kFar = std::numeric_limits<double>::infinity();
  const std::size_t dots = key.find("..");
  const std::string_view first = key.substr(0, dots);
  const std::string_view last = dots == std::string_view::npos ? key : key.substr(dots + 2);
  const auto least = first.empty() ? std::optional(-kFar) : signals::parse_number(first);
  const auto most = last.empty() ? std::optional(kFar) : signals::parse_number(last);
  if (key.empty() || !least || !most) return std::nullopt;
  return {{*least, *most}};
}

}  // namespace

Choice::Choice(const ChoiceSpec& spec, const ChoiceContext& context,
               std::span<const std::string> allowed) {
  const auto& by = spec.by ? spec.by : context.signal;
  if (spec.constant) {
    table_.no_data = add_outcome(*spec.constant);
  } else if (!by) {
    context.problems.add(spec.origin, "say what picks the value, with 'by' or 'signal'");
  } else {
    by_ = &context.watchers.read(&context.reader, *by, {.unit = spec.by ? "" : context.unit});
    for (const auto& [key, outcome] : spec.map) {
      table_.rows.push_back({key, parse_range(key), add_outcome(outcome)});
    }
    for (const std::string& name : spec.map.empty() ? allowed : std::span<const std::string>()) {
      table_.rows.push_back({name, parse_range(name), add_outcome(name)});
    }
    if (spec.otherwise) table_.otherwise = add_outcome(*spec.otherwise);
    if (spec.no_data) table_.no_data = add_outcome(*spec.no_data);
    check_keys(spec, context.problems);
  }
  for (const std::string& outcome : outcomes_) {
    if (allowed.empty() || std::ranges::find(allowed, outcome) != allowed.end()) continue;
    context.problems.add(spec.origin, "there is no '{}' to pick{}", outcome,
                         nearest_name_hint(outcome, allowed));
  }
}

std::size_t Choice::add_outcome(const std::string& outcome) {
  const std::size_t index = std::ranges::find(outcomes_, outcome) - outcomes_.begin();
  if (index == outcomes_.size()) outcomes_.push_back(outcome);
  return index;
}

void Choice::check_keys(const ChoiceSpec& spec, Problems& problems) const {
  if (table_.rows.empty() && !table_.otherwise)
    return problems.add(spec.origin, "this choice needs a 'map'");
  if (!by_->expression || by_->expression->type() == signals::ValueType::Text) return;
  std::vector<std::string> labels;
  for (const signals::Label& label : by_->expression->labels()) labels.push_back(label.text);
  const auto can_match = [&](const auto& row) {
    return row.range || std::ranges::any_of(labels, [&](const std::string& label) {
             return same_letters(label, row.text);
           });
  };
  if (spec.map.empty() && !table_.rows.empty() && std::ranges::none_of(table_.rows, can_match)) {
    problems.add(spec.origin,
                 "no value or label of the signal spells an outcome; add a 'map', as "
                 "in map = {{ 0 = {} }}",
                 toml_string(table_.rows.front().text));
  }
  for (const auto& row : table_.rows) {
    if (spec.map.empty() || can_match(row)) continue;
    problems.add(spec.origin, "the key '{}' of 'map' is no number, range or label of its signal{}",
                 row.text, nearest_name_hint(row.text, labels));
  }
}

std::optional<std::size_t> Choice::pick() const {
  if (!by_ || !by_->value.has_data) return table_.no_data;
  return table_.pick(by_->value, by_->expression->type());
}

}  // namespace steadylight::app
