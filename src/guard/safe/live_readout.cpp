#include "guard/safe/live_readout.h"

#include <algorithm>
#include <cmath>

namespace steadylight::guard {
namespace {

constexpr std::size_t kWordingFormula = 0;
constexpr std::size_t kUnitFormula = 1;
constexpr std::size_t kFirstValueFormula = 2;

}  // namespace

Result<LiveReadout> LiveReadout::compile(const Readout& readout,
                                         const signals::Catalogue& catalogue) {
  LiveReadout live(readout);
  const auto add = [&](const std::string& text, const std::string& unit) -> Result<> {
    std::optional<Formula>& formula = live.formulas_.emplace_back();
    if (text.empty()) return {};
    SL_TRY_ASSIGN(const auto expression,
                  signals::Expression::compile(text, catalogue, {.unit = unit}));
    formula = {expression, expression.new_state()};
    return {};
  };
  SL_TRY(add(readout.wording.by, readout.wording.by_unit));
  SL_TRY(add(readout.unit.by, readout.unit.by_unit));
  for (const Readout::Wording& wording : readout.wording.outcomes) {
    for (const std::string& unit : readout.unit.outcomes) SL_TRY(add(wording.value, unit));
  }
  return live;
}

void LiveReadout::add_inputs(std::vector<signals::SignalId>& ids) const {
  for (const std::optional<Formula>& formula : formulas_) {
    if (formula) std::ranges::copy(formula->expression.inputs(), std::back_inserter(ids));
  }
}

LiveReadout::Reading LiveReadout::read(std::span<const signals::Value> values, Instant now,
                                       Instant& next_change) {
  const auto value_of = [&](Formula& formula) {
    const signals::Value value = formula.expression.evaluate(values, now, formula.state);
    next_change = std::min(next_change, formula.state.next_change.value_or(Instant::max()));
    return value;
  };
  const auto pick = [&](const ChoiceTable& table, std::optional<Formula>& by) {
    return by ? table.pick(value_of(*by), by->expression.type()) : table.no_data;
  };
  const auto unit = pick(readout_->unit.table, formulas_[kUnitFormula]);
  const auto picked = pick(readout_->wording.table, formulas_[kWordingFormula]);
  if (!unit) return {};
  Reading reading{.unit = readout_->unit.outcomes[*unit]};
  if (!picked) return reading;

  const Readout::Wording& wording = readout_->wording.outcomes[*picked];
  auto& formula = formulas_[kFirstValueFormula + *picked * readout_->unit.outcomes.size() + *unit];
  std::string figure;
  if (formula) {
    const signals::Value value = value_of(*formula);
    if (!value.has_data) return reading;
    const bool is_text = formula->expression.type() == signals::ValueType::Text;
    // Rounded as "{:.0f}" does. Adding 0 turns -0 into 0.
    figure = is_text || (wording.by_label && !value.text.empty())
                 ? std::string(value.text)
                 : fmt::format("{:.0f}", std::nearbyint(readout_->rounding(value.number)) + 0.0);
  }
  reading.text = wording.before + figure + wording.after;
  return reading;
}

}  // namespace steadylight::guard
