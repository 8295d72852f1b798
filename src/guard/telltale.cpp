#include "guard/telltale.h"

#include <algorithm>

namespace steadylight::guard {

Result<Telltale> Telltale::compile(const TelltaleRule& rule, const BulbCheck& check,
                                   const signals::Catalogue& catalogue) {
  const auto condition = [&](const std::string& text) -> Result<Condition> {
    SL_TRY_ASSIGN(const auto expression,
                  signals::Expression::compile(text, catalogue, {signals::ValueType::Boolean}));
    return Condition{expression, expression.new_state()};
  };
  Telltale lamp;
  lamp.kind_ = rule.kind;
  lamp.half_period_ = rule.blink_period / 2;
  SL_TRY_ASSIGN(lamp.lit_, condition(rule.lit));
  if (!rule.blink_when.empty()) {
    SL_TRY_ASSIGN(lamp.blinking_, condition(rule.blink_when));
  }
  if (rule.bulb_check.value_or(rule.kind == TelltaleKind::Warning)) {
    lamp.check_length_ = check.length;
    if (!check.ignition.empty()) {
      SL_TRY_ASSIGN(lamp.ignition_, condition(check.ignition));
    }
  }
  std::size_t cells = 0;
  for (const auto* part : {&lamp.lit_, &lamp.blinking_, &lamp.ignition_}) {
    if (*part) cells += (*part)->state.cells.size();
  }
  if (const std::size_t most = TelltaleMemory().cells.size(); cells > most) {
    return fail("a telltale can have at most {} of hysteresis, delay, latch and blink", most);
  }
  return lamp;
}

std::vector<signals::SignalId> Telltale::inputs() const {
  std::vector<signals::SignalId> ids;
  for (const auto* condition : {&lit_, &blinking_, &ignition_}) {
    if (!*condition) continue;
    const auto read = (*condition)->expression.inputs();
    ids.insert(ids.end(), read.begin(), read.end());
  }
  return ids;
}

TelltaleMemory Telltale::memory() const {
  TelltaleMemory memory{.check_end = check_end_, .ignition_on = ignition_on_};
  auto next = memory.cells.begin();
  for (const auto* condition : {&lit_, &blinking_, &ignition_}) {
    if (*condition) next = std::ranges::copy((*condition)->state.cells, next).out;
  }
  return memory;
}

void Telltale::recall(const TelltaleMemory& memory) {
  check_end_ = memory.check_end;
  ignition_on_ = memory.ignition_on;
  auto next = memory.cells.begin();
  for (auto* condition : {&lit_, &blinking_, &ignition_}) {
    if (!*condition) continue;
    for (auto& cell : (*condition)->state.cells) cell = *next++;
  }
}

void Telltale::follow_ignition(const signals::Value& ignition, Instant now) {
  if (!ignition.has_data) return;  // A gap in the data is no new start.
  if (ignition.is_true() != ignition_on_) check_end_ = ignition_on_ ? now : now + check_length_;
  ignition_on_ = ignition.is_true();
}

LampState Telltale::evaluate(std::span<const signals::Value> values, Instant now) {
  LampState lamp;
  const auto value_of = [&](std::optional<Condition>& condition) {
    if (!condition) return signals::Value::of(1);
    const signals::Value value = condition->expression.evaluate(values, now, condition->state);
    lamp.next_change =
        std::min(lamp.next_change, condition->state.next_change.value_or(Instant::max()));
    return value;
  };
  const signals::Value lit = value_of(lit_);
  const bool blinks = value_of(blinking_).is_true() && half_period_ > Duration::zero();
  follow_ignition(value_of(ignition_), now);

  lamp.lit = lit.has_data ? lit.is_true() : kind_ == TelltaleKind::Warning;
  if (now < check_end_) {
    lamp.lit = true;
    lamp.next_change = std::min(lamp.next_change, check_end_);
  } else if (lit.is_true() && blinks) {
    const auto halves = now.time_since_epoch() / half_period_;
    lamp.lit = halves % 2 == 0;
    lamp.next_change = std::min(lamp.next_change, Instant((halves + 1) * half_period_));
  }
  return lamp;
}

}  // namespace steadylight::guard
