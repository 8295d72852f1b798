#include "guard/safe/painter.h"

#include <algorithm>

#include "guard/safe/canvas.h"
#include "guard/safe/layout.h"
#include "guard/safe/live_readout.h"

namespace steadylight::guard {
namespace {

constexpr Ink kFigureInk{244, 247, 252};
constexpr Ink kUnitInk{150, 162, 184};
constexpr Ink kRuleInk{46, 56, 76};
constexpr Ink kSignInk{255, 176, 32};

/// The speed or the gear, if the app has it.
struct SafeField {
  std::optional<LiveReadout> live;
  LiveReadout::Reading reading;
};

struct SafeLamp {
  Telltale rule;
  bool lit = false;
};

Result<SafeField> compile_field(const std::optional<Readout>& readout,
                                const signals::Catalogue& catalogue) {
  if (!readout) return {};
  SL_TRY_ASSIGN(LiveReadout live, LiveReadout::compile(*readout, catalogue));
  return SafeField{std::move(live)};
}

void paint_figures(const SafeCanvas& canvas, const Readout& readout, const SafeField& field,
                   const PixelRect& box) {
  if (!canvas.text(readout.figures, field.reading.text, box, kFigureInk)) {
    canvas.dashes(box, kFigureInk);
  }
}

/// In the place of the speed.
void paint_large_sign(const SafeCanvas& canvas, const SafeLayout& layout) {
  const int side = layout.speed.height() * 3 / 4;
  canvas.warning_sign(centred_in(layout.speed, side, side), kSignInk);
}

}  // namespace

struct SafePainter::State {
  SafeDisplay display;
  SafeField speed;
  SafeField gear;
  std::vector<SafeLamp> lamps;
  Instant next_change = Instant::min();

  void paint_lamps(const SafeCanvas& canvas, TelltaleKind kind, const PixelRect& band,
                   int height) const {
    std::vector<float> aspects(lamps.size());
    for (std::size_t lamp = 0; lamp < lamps.size(); ++lamp) {
      if (display.rules.lamps[lamp].rule.kind == kind) aspects[lamp] = display.lamps[lamp].aspect();
    }
    const std::vector<PixelRect> boxes = arrange_lamps(aspects, band, height);
    for (std::size_t lamp = 0; lamp < lamps.size(); ++lamp) {
      if (lamps[lamp].lit) canvas.picture(display.lamps[lamp], boxes[lamp]);
    }
  }
};

Result<SafePainter> SafePainter::create(SafeDisplay display, const signals::Catalogue& catalogue,
                                        const LampBoard* board) {
  auto state = std::make_unique<State>(State{std::move(display)});
  SL_TRY_ASSIGN(state->speed, compile_field(state->display.speed, catalogue));
  SL_TRY_ASSIGN(state->gear, compile_field(state->display.gear, catalogue));
  const LampRules& rules = state->display.rules;
  for (const Lamp& lamp : rules.lamps) {
    const auto memory = board ? board->memory(state->lamps.size()) : std::nullopt;
    SL_TRY_ASSIGN(Telltale rule,
                  Telltale::compile(lamp.rule, memory ? rules.bulb_check : BulbCheck{}, catalogue));
    if (memory) rule.recall(*memory);
    state->lamps.push_back({std::move(rule)});
  }
  return SafePainter(std::move(state));
}

SafePainter::SafePainter(std::unique_ptr<State> state) : state_(std::move(state)) {}
SafePainter::SafePainter(SafePainter&&) noexcept = default;
SafePainter& SafePainter::operator=(SafePainter&&) noexcept = default;
SafePainter::~SafePainter() = default;

std::vector<signals::SignalId> SafePainter::inputs() const {
  std::vector<signals::SignalId> ids;
  for (const SafeField* field : {&state_->speed, &state_->gear}) {
    if (field->live) field->live->add_inputs(ids);
  }
  for (const SafeLamp& lamp : state_->lamps) {
    std::ranges::copy(lamp.rule.inputs(), std::back_inserter(ids));
  }
  return ids;
}

bool SafePainter::update(std::span<const signals::Value> values, Instant now) {
  Instant& next_change = state_->next_change;
  bool changed = std::exchange(next_change, Instant::max()) == Instant::min();
  for (SafeField* field : {&state_->speed, &state_->gear}) {
    if (!field->live) continue;
    const LiveReadout::Reading reading = field->live->read(values, now, next_change);
    changed |= std::exchange(field->reading, reading) != reading;
  }
  for (SafeLamp& lamp : state_->lamps) {
    const LampState state = lamp.rule.evaluate(values, now);
    changed |= std::exchange(lamp.lit, state.lit) != state.lit;
    next_change = std::min(next_change, state.next_change);
  }
  return changed;
}

Instant SafePainter::next_change() const {
  return state_->next_change;
}

void SafePainter::paint(const PixelView& target) const {
  const SafeDisplay& display = state_->display;
  const SafeLayout layout(target.width, target.height);
  const SafeCanvas canvas(target);
  canvas.fill(layout.upper_rule, kRuleInk);
  canvas.fill(layout.lower_rule, kRuleInk);
  if (display.speed) {
    canvas.warning_sign(layout.sign, kSignInk);
    paint_figures(canvas, *display.speed, state_->speed, layout.speed);
    canvas.text(display.speed->units, state_->speed.reading.unit, layout.unit, kUnitInk);
  } else {
    paint_large_sign(canvas, layout);
  }
  if (display.gear) paint_figures(canvas, *display.gear, state_->gear, layout.gear);
  state_->paint_lamps(canvas, TelltaleKind::Indicator, layout.indicators, layout.lamp);
  state_->paint_lamps(canvas, TelltaleKind::Warning, layout.warnings, layout.lamp);
}

std::string SafePainter::describe() const {
  std::string words;
  const auto add = [&](const std::string& word) { words += (words.empty() ? "" : ", ") + word; };
  for (const SafeField* field : {&state_->speed, &state_->gear}) {
    const auto& [text, unit] = field->reading;
    if (field->live) add((text.empty() ? "--" : text) + (unit.empty() ? "" : " " + unit));
  }
  for (std::size_t lamp = 0; lamp < state_->lamps.size(); ++lamp) {
    if (state_->lamps[lamp].lit && state_->display.lamps[lamp].aspect() > 0) {
      add(state_->display.rules.lamps[lamp].name);
    }
  }
  return words;
}

void paint_fault_picture(const PixelView& target) {
  const SafeLayout layout(target.width, target.height);
  const SafeCanvas canvas(target);
  paint_large_sign(canvas, layout);
  canvas.dashes({layout.unit.left, layout.unit.top, layout.unit.right, layout.warnings.top},
                kFigureInk);
}

}  // namespace steadylight::guard
