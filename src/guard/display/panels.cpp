#include "guard/display/panels.h"

#include <algorithm>

#include "base/log.h"

namespace steadylight::guard {

Result<Panels> Panels::compile(std::span<const PanelRule> rules,
                               const signals::SignalTable& table) {
  Panels panels;
  std::vector<signals::SignalId> inputs;
  for (const PanelRule& rule : rules) {
    const auto compile_key = [&](std::string_view key, const std::string& text,
                                 signals::ValueType type) -> Result<std::optional<Formula>> {
      if (text.empty()) return std::nullopt;
      const auto compiled = signals::Expression::compile(text, table.plan().catalogue(), {type});
      if (!compiled) return fail("{}: '{}': {}", rule.origin, key, compiled.error().message);
      inputs.insert(inputs.end(), compiled->inputs().begin(), compiled->inputs().end());
      return Formula{*compiled, compiled->new_state()};
    };
    Panel& panel = panels.panels_.emplace_back(Panel{rule});
    SL_TRY_ASSIGN(panel.ignition,
                  compile_key("ignition", rule.ignition, signals::ValueType::Boolean));
    SL_TRY_ASSIGN(panel.level,
                  compile_key("backlight", rule.backlight, signals::ValueType::Number));
  }
  if (std::ranges::any_of(panels.panels_,
                          [](const Panel& panel) { return panel.ignition || panel.level; })) {
    SL_TRY_ASSIGN(panels.view_, signals::SignalView::open(table, signals::Viewer::Panels, inputs));
  }
  return panels;
}

void Panels::open_backlights(present::OutputKind output) {
  for (Panel& panel : panels_) {
    const PanelRule& rule = panel.rule;
    const bool by_path = rule.backlight_device.find('/') != std::string::npos;
    if (!panel.level || (output != present::OutputKind::Kms && !by_path)) continue;
    auto backlight = present::Backlight::open(rule.backlight_device, rule.backlight_floor / 100);
    if (backlight) {
      panel.backlight = std::move(*backlight);
    } else {
      log_warning("{}: {}", rule.origin, backlight.error().message);
    }
  }
}

signals::Value Panels::evaluate(Formula& formula, Instant now) {
  const signals::Value value = formula.expression.evaluate(view_->values(), now, formula.state);
  next_change_ = std::min(next_change_, formula.state.next_change.value_or(Instant::max()));
  return value;
}

void Panels::update(present::Output& output, Instant now) {
  if (view_) view_->update(now);
  next_change_ = Instant::max();
  for (std::size_t index = 0; index < panels_.size(); ++index) {
    Panel& panel = panels_[index];
    const signals::Value ignition =
        panel.ignition ? evaluate(*panel.ignition, now) : signals::Value();
    output.display(index).set_on(!ignition.has_data || ignition.is_true());
    if (!panel.backlight) continue;
    const signals::Value level = evaluate(*panel.level, now);
    const Result<> set =
        panel.backlight->set(level.has_data ? std::optional(level.number / 100) : std::nullopt);
    if (!std::exchange(panel.write_failed, !set) && !set) log_warning("{}", set.error().message);
  }
}

}  // namespace steadylight::guard
