#include "app/logic/values.h"

#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "base/nearest_name.h"
#include "steadylight/signals/units.h"

namespace steadylight::app {
namespace {

using signals::Value;

bool is_held_as_text(const ValueSpec& spec) {
  return spec.initial_text || !spec.options.empty();
}

double within_limits(const ValueSpec& spec, double number) {
  if (spec.most && number > *spec.most) return spec.wrap ? *spec.least : *spec.most;
  if (spec.least && number < *spec.least) return spec.wrap ? *spec.most : *spec.least;
  return spec.options.empty() ? number : std::round(number);
}

/// The unit to read a rate in, and what one second of it adds to an amount in `unit`.
Result<Named<double>> rate_for(const std::string& unit) {
  constexpr std::array<std::array<const char*, 2>, 4> kAmountsPerHour{
      {{"km", "km/h"}, {"l", "l/h"}, {"kWh", "kW"}, {"h", ""}}};
  if (unit.empty()) return Named<double>{"", 1};
  for (const auto& [amount, rate] : kAmountsPerHour) {
    if (const auto conversion = signals::find_conversion(amount, unit)) {
      return Named<double>{rate, conversion->scale / 3600};
    }
  }
  return fail("'integrate' needs a unit of distance, volume, energy or time, not '{}'", unit);
}

}  // namespace

signals::SignalId Values::id_of(std::string_view name) const {
  return *table_.plan().catalogue().find(name);
}

Result<const ValueSpec*> Values::find(std::string_view name) const {
  const auto found = std::ranges::find(specs_, name, &Named<ValueSpec>::name);
  if (found != specs_.end()) return &found->value;
  std::vector<std::string> names;
  for (const auto& spec : specs_) names.push_back(spec.name);
  return fail("[values] has no '{}'{}", name, nearest_name_hint(name, names));
}

void Values::start(const HeldValues& held, Instant now) {
  for (const auto& [name, spec] : specs_) {
    table_.set(id_of(name),
               spec.initial_text ? Value::of_text(*spec.initial_text)
                                 : Value::of(within_limits(spec, spec.initial)),
               now);
    const auto found = std::ranges::find(held, name, &Named<HeldValue>::name);
    if (found == held.end()) continue;
    const auto* text = std::get_if<std::string>(&found->value);
    if ((text != nullptr) != is_held_as_text(spec)) {
      log_warning("'{}' has changed its type; it starts with its initial value", name);
      continue;
    }
    const auto kept =
        set(name, text ? Value::of_text(*text) : Value::of(std::get<double>(found->value)), now);
    if (!kept) log_warning("{}; it starts with its initial value", kept.error().message);
  }
}

Result<> Values::set(std::string_view name, const Value& value, Instant now) {
  SL_TRY_ASSIGN(const ValueSpec* spec, find(name));
  if (!value.has_data || !std::isfinite(value.number)) return fail("'{}' needs a value", name);
  Value written = spec->initial_text ? Value::of_text(value.text) : Value::of(value.number);
  if (!spec->options.empty() && !value.text.empty()) {
    SL_TRY_ASSIGN(written.number, table_.plan().catalogue()[id_of(name)].value_of(value.text));
  }
  if (!spec->initial_text) written.number = within_limits(*spec, written.number);
  table_.set(id_of(name), written, now);
  written_ = true;
  stored_changed_ |= spec->stored;
  return {};
}

Result<> Values::step(std::string_view name, int steps, Instant now) {
  SL_TRY_ASSIGN(const ValueSpec* spec, find(name));
  const double current = watchers_->values()[index_of(id_of(name))].number;
  // Rounded, so that three steps of 0.1 are 0.3.
  constexpr double kGrain = 1e9;
  return set(name, Value::of(std::round((current + steps * spec->step) * kGrain) / kGrain), now);
}

void Values::watch(Watchers& watchers, Problems& problems) {
  watchers_ = &watchers;
  Watcher& keeper = watchers.add();
  keeper.task = [this](Instant) {
    stored_changed_ |= watchers_->resuming();  // The last renderer may not have saved them.
    return UpdatePolicy::idle();
  };
  for (const auto& value : specs_) {
    watchers.depend(keeper, std::array{id_of(value.name)});
    if (value.value.integrate) integrate(value, watchers, problems);
  }
}

void Values::integrate(const Named<ValueSpec>& value, Watchers& watchers, Problems& problems) {
  static constexpr Duration kPublishEvery = std::chrono::milliseconds(250);
  const auto rate = problems.take(value.value.origin, rate_for(value.value.unit));
  if (!rate) return;
  Watcher& watcher = watchers.add();
  const Reading& reading = watchers.read(&watcher, *value.value.integrate, {.unit = rate->name});
  struct Integral {
    double last_rate = 0;
    double gained = 0;
    Instant last;
    Instant published;
  };
  watcher.task = [this, &value, &reading, id = id_of(value.name), per_second = rate->value,
                  &integral = watchers.kept().make(Integral{})](Instant now) {
    auto& [last_rate, gained, last, published] = integral;
    if (watchers_->resuming()) gained = last_rate = 0;
    gained += last_rate * per_second * to_seconds(now - last);
    last = now;
    last_rate = reading.value.has_data ? reading.value.number : 0;
    if (gained == 0) {
      published = now;
    } else if (last_rate == 0 || now >= published + kPublishEvery) {
      const double total = watchers_->values()[index_of(id)].number + std::exchange(gained, 0);
      std::ignore = set(value.name, Value::of(total), now);
      published = now;
    }
    return last_rate == 0 ? UpdatePolicy::idle() : UpdatePolicy::at(published + kPublishEvery);
  };
}

HeldValues held_values(std::span<const Named<ValueSpec>> specs, const signals::Catalogue& catalogue,
                       std::span<const Value> table, bool only_stored) {
  HeldValues held;
  for (const auto& [name, spec] : specs) {
    const auto id = catalogue.find(name);
    const Value value = id ? table[index_of(*id)] : Value{};
    if (!value.has_data || (only_stored && !spec.stored)) continue;
    held.push_back({name, is_held_as_text(spec) ? HeldValue(std::string(value.text))
                                                : HeldValue(value.number)});
  }
  return held;
}

std::optional<HeldValues> Values::take_stored() {
  if (!std::exchange(stored_changed_, false)) return std::nullopt;
  return held_values(specs_, watchers_->catalogue(), watchers_->values(), true);
}

}  // namespace steadylight::app
