#include "signals/wiring.h"

#include <algorithm>

#include "signals/text/words.h"

namespace steadylight::signals {

bool means_no_data(std::string_view text) {
  return text.empty() || is_one_of(text, "nan|n/a|#n/a|na|null|sna|-|--");
}

std::optional<double> parse_reading(std::string_view text) {
  if (const std::optional<double> number = parse_number(text)) return number;
  if (is_one_of(text, "true|false")) return is_one_of(text, "true") ? 1 : 0;
  return std::nullopt;
}

Result<Value> Wiring::read_value(SignalId id, std::string_view text, const Scaling& scaling) const {
  const SignalInfo& info = catalogue[id];
  const Intake& rules = intake(id);
  const auto listed = [](const auto& list, const auto& item) {
    return std::find(list.begin(), list.end(), item) != list.end();
  };
  if (listed(rules.unavailable_texts, text)) return Value{};
  const std::optional<double> number = parse_reading(text);
  if (number && listed(rules.unavailable_numbers, *number)) return Value{};
  if (info.type == ValueType::Text) return is_one_of(text, "nan") ? Value{} : Value::of_text(text);
  if (number) return Value::of(scaling(*number));
  if (means_no_data(text)) return Value{};
  SL_TRY_ASSIGN(const double labelled, info.value_of(text));
  return Value::of(labelled);
}

}  // namespace steadylight::signals
