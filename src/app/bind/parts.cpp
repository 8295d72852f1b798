#include "app/bind/parts.h"

#include <algorithm>
#include <cmath>

#include "app/prepare/lamp_rules.h"
#include "design/document.h"

namespace steadylight::app {
namespace {

using signals::ValueType;

double percent_on(std::span<const std::array<double, 2>> scale, double value) {
  value = std::clamp(value, scale.front()[0], scale.back()[0]);
  std::size_t next = 1;
  while (scale[next][0] < value) ++next;
  const auto& [from, from_percent] = scale[next - 1];
  const auto& [to, to_percent] = scale[next];
  return from_percent + (to_percent - from_percent) * (value - from) / (to - from);
}

/// Lets a needle approach its goal exponentially. It never eases in or out of "no data".
class Smoother {
 public:
  explicit Smoother(Duration time_constant) : time_constant_(time_constant) {}

  std::optional<double> follow(std::optional<double> goal, Instant now) {
    constexpr double kCloseEnoughPercent = 0.01;
    constexpr Duration kFirstStep = std::chrono::microseconds(16667);
    const Duration elapsed = moving_ ? now - last_ : std::min(now - last_, kFirstStep);
    last_ = now;
    moving_ = false;
    if (goal && shown_ && time_constant_ > Duration::zero()) {
      const double gap =
          (*shown_ - *goal) * std::exp(-to_seconds(elapsed) / to_seconds(time_constant_));
      moving_ = std::abs(gap) > kCloseEnoughPercent;
      if (moving_) *goal += gap;
    }
    return shown_ = goal;
  }

  bool moving() const { return moving_; }

 private:
  Duration time_constant_;
  std::optional<double> shown_;
  Instant last_;
  bool moving_ = false;
};

std::vector<BoundComponent> bind_components(const Part& part, std::span<const ComponentSpec> specs,
                                            Watcher& reader) {
  std::vector<BoundComponent> components;
  for (const ComponentSpec& spec : specs) {
    if (auto bound = part.binder.bind(spec, part.scope, reader)) components.push_back(*bound);
  }
  return components;
}

}  // namespace

Watcher& Part::begin(const std::string& aspect) const {
  binder.claim(scope, target, aspect, spec.node.origin);
  return binder.watchers().add();
}

Choice Part::choice(const ChoiceSpec& choice_spec, Watcher& reader,
                    std::span<const std::string> allowed) const {
  const std::string unit = spec.unit ? spec.unit->constant.value_or("") : "";
  return {choice_spec, {binder.watchers(), binder.problems(), reader, spec.signal, unit}, allowed};
}

Quantity::Quantity(const Part& part, Watcher& reader, std::optional<ValueType> type) {
  if (part.spec.unit) unit_ = part.choice(*part.spec.unit, reader);
  if (!part.spec.signal) return;
  for (const std::string& unit : unit_ ? unit_->outcomes() : std::vector<std::string>(1)) {
    readings_.push_back(&part.binder.watchers().read(&reader, *part.spec.signal, {type, unit}));
  }
}

const Reading* Quantity::reading() const {
  const auto picked = unit_ ? unit_->pick() : 0;
  return picked && !readings_.empty() ? readings_[*picked] : nullptr;
}

std::string_view Quantity::unit() const {
  if (!unit_) return readings_.empty() ? std::string_view() : readings_.front()->expression->unit();
  const auto picked = unit_->pick();
  return picked ? unit_->outcomes()[*picked] : std::string_view();
}

void bind_meter(const Part& part) {
  const MeterSpec& meter = *part.spec.meter;
  part.target.change().meter_definition = meter.definition;
  Watcher& watcher = part.begin("meter");
  watcher.task = [&target = part.target, &meter, &watchers = part.binder.watchers(),
                  &smoother = part.binder.watchers().kept().make(Smoother(meter.smoothing)),
                  quantity = Quantity(part, watcher, ValueType::Number)](Instant now) mutable {
    const Reading* reading = quantity.reading();
    std::optional<double> goal;
    if (reading && reading->value.has_data) goal = percent_on(meter.scale, reading->value.number);
    if (watchers.resuming()) smoother = Smoother(meter.smoothing);
    target.change().meter.emplace(smoother.follow(goal, now));
    return smoother.moving() ? UpdatePolicy::now() : UpdatePolicy::idle();
  };
}

void bind_visible(const Part& part) {
  Watcher& watcher = part.begin("visible");
  part.target.take_over_visibility();
  const Reading& shown =
      part.binder.watchers().read(&watcher, *part.spec.visible, {ValueType::Boolean});
  on_change(watcher, [&shown, veto = Veto(part.target, scene::Visibility::Gone)]() mutable {
    veto.set(!shown.value.is_true());
  });
}

void bind_telltale(const Part& part) {
  Watcher& watcher = part.begin("visible");
  part.target.take_over_visibility();
  Watchers& watchers = part.binder.watchers();
  Problems& problems = part.binder.problems();
  const auto rule =
      problems.take(part.spec.node.origin,
                    guard::Telltale::compile(*part.spec.telltale, bulb_check_of(part.binder.app()),
                                             watchers.catalogue()));
  if (!rule) return;
  if (part.binder.lamps().size() == guard::kMaxLamps) {
    return problems.add(part.binder.app().path, "a display can have at most {} telltales",
                        guard::kMaxLamps);
  }
  watchers.depend(watcher, rule->inputs());
  BoundLamp& lamp = part.binder.lamps().emplace_back(
      BoundLamp{&part.spec, &part.scope, &part.target, &watcher, *rule});
  watcher.task = [&watchers, &lamp, veto = Veto(part.target)](Instant now) mutable {
    const guard::LampState state = lamp.rule.evaluate(watchers.values(), now);
    lamp.lit = state.lit;
    lamp.evaluated = true;
    veto.set(!state.lit);
    return UpdatePolicy::at(state.next_change);
  };
}

void bind_variant(const Part& part, const VariantSpec& variant) {
  const auto property = part.binder.problems().take(
      variant.value.origin, variant_property(part.target, variant.property));
  if (!property) return;
  Watcher& watcher = part.begin("variant " + property->name);
  on_change(watcher, [&target = part.target, name = property->name, veto = Veto(part.target),
                      choice = part.choice(variant.value, watcher, property->value)]() mutable {
    const auto picked = choice.pick();
    veto.set(!picked);
    if (picked) target.change().variant[name] = choice.outcomes()[*picked];
  });
}

void bind_image(const Part& part) {
  Watcher& watcher = part.begin("image");
  const Choice choice = part.choice(*part.spec.image, watcher);
  const scene::Resources& resources = part.binder.resources();
  for (const std::string& name : choice.outcomes()) {
    part.binder.problems().note(part.spec.image->origin, resources.expect_image(name));
  }
  on_change(watcher, [&target = part.target, choice, veto = Veto(part.target)]() mutable {
    const auto picked = choice.pick();
    veto.set(!picked);
    if (picked) target.change().image = choice.outcomes()[*picked];
  });
}

void bind_number(const Part& part, const NumberProperty& property, const Formula& formula) {
  Watcher& watcher = part.begin(property.key);
  const Reading& number = part.binder.watchers().read(&watcher, formula, {ValueType::Number});
  on_change(
      watcher, [&target = part.target, &property, &number, veto = Veto(part.target)]() mutable {
        constexpr double kFarthest = 1e6;
        const signals::Value& value = number.value;
        const auto bounded = static_cast<float>(std::clamp(value.number, -kFarthest, kFarthest));
        veto.set(property.hides_without_data && !value.has_data);
        property.set(target.change(), value.has_data ? std::optional(bounded) : std::nullopt);
      });
}

void bind_color(const Part& part, const ColorProperty& property, const ChoiceSpec& colors) {
  Watcher& watcher = part.begin(property.key);
  const Choice choice = part.choice(colors, watcher);
  std::vector<std::optional<Color>> palette;
  for (const std::string& text : choice.outcomes()) {
    palette.push_back(part.binder.problems().take(colors.origin, parse_color(text)));
  }
  on_change(watcher, [&target = part.target, &property, choice, palette] {
    const auto picked = choice.pick();
    target.change().style.*property.member = picked ? palette[*picked] : std::nullopt;
  });
}

void bind_list(const Part& part) {
  Watcher& watcher = part.begin("content");
  on_change(watcher, [&target = part.target,
                      items = bind_components(part, *part.spec.list, watcher)]() mutable {
    std::vector<BoundComponent*> shown;
    for (BoundComponent& item : items) {
      if (item.wanted()) shown.push_back(&item);
    }
    std::ranges::sort(shown, {}, [](const auto* item) { return std::pair(item->order(), item); });
    auto& children = target.change().children.emplace();
    for (BoundComponent* item : shown) children.push_back(item->current());
  });
}

void bind_replacement(const Part& part) {
  Watcher& watcher = part.begin("content");
  on_change(watcher, [&target = part.target, veto = Veto(part.target),
                      options = bind_components(part, part.spec.replace, watcher)]() mutable {
    const auto first = std::ranges::find_if(options, &BoundComponent::wanted);
    veto.set(first == options.end());
    if (first != options.end()) target.change().replacement = {first->current()};
  });
}

}  // namespace steadylight::app
