#include "app/tools/trial_values.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "app/prepare/lamp_rules.h"
#include "signals/text/words.h"
#include "steadylight/signals/expression.h"
#include "steadylight/signals/units.h"

namespace steadylight::app {
namespace {

/// The pieces of `text` between the `separators`.
std::vector<std::string_view> pieces_between(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    pieces.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

class TrialCollector {
 public:
  explicit TrialCollector(const signals::Catalogue& catalogue)
      : catalogue_(catalogue), values_(catalogue.size()) {}

  void add_binding(const BindingSpec& binding) {
    const std::string signal = binding.signal ? binding.signal->text : "";
    if (binding.visible) add_condition(binding.visible->text);
    if (binding.telltale) add_condition(binding.telltale->lit);
    if (binding.meter) add_meter(binding);
    for (const VariantSpec& variant : binding.variants) add_choice(variant.value, signal);
    for (const auto* choice : {&binding.text, &binding.image}) {
      if (*choice) add_choice(**choice, signal);
    }
    for (const auto& [property, choice] : binding.colors) add_choice(choice, signal);
    for (const auto& [property, formula] : binding.numbers) {
      // Only what is compared tells of a signal's range. A factor does not.
      add_condition(formula.text.substr(0, formula.text.find('?') + 1), formula.text);
    }
    if (binding.list)
      std::ranges::for_each(*binding.list, [&](auto& item) { add_component(item); });
    for (const ComponentSpec& item : binding.replace) add_component(item);
  }

  void add_choice(const ChoiceSpec& choice, const std::string& signal = "") {
    const std::string& by = choice.by ? choice.by->text : signal;
    add_condition(by);
    for (const auto& [key, outcome] : choice.map) {
      const std::size_t dots = std::min(key.find(".."), key.size());
      add_word(by, key.substr(0, dots));
      add_word(by, key.substr(std::min(dots + 2, key.size())));
    }
  }

  std::vector<std::vector<TrialValue>> finish(const AppSpec& app) {
    std::vector<std::vector<TrialValue>> all;
    for (const signals::SignalInfo& signal : catalogue_.all()) {
      std::set<TrialValue>& values = values_[all.size()];
      const auto own = std::ranges::find(app.values, signal.name, &Named<ValueSpec>::name);
      if (signal.type == signals::ValueType::Text) {
        values.emplace("");
      } else {
        values.insert({0.0, 1.0});
        for (const signals::Label& label : signal.labels) values.emplace(label.value);
        if (own != app.values.end()) keep_within(own->value, values);
      }
      all.emplace_back(values.begin(), values.end());
    }
    return all;
  }

 private:
  static void keep_within(const ValueSpec& spec, std::set<TrialValue>& values) {
    std::erase_if(values, [&](const TrialValue& value) {
      const double number = std::get<double>(value);
      return number < spec.least.value_or(number) || number > spec.most.value_or(number);
    });
    values.insert({spec.least.value_or(spec.initial), spec.most.value_or(spec.initial)});
  }

  void add_component(const ComponentSpec& component) {
    if (component.when) add_condition(component.when->text);
    for (const auto& [property, choice] : component.variants) add_choice(choice);
  }

  void add_condition(const std::string& text) { add_condition(text, text); }

  void add_condition(const std::string& part, const std::string& expression) {
    for (const std::string_view word : pieces_between(part, " \t\n()<>=!&|,?:+*/%'\"")) {
      add_word(expression, word);
    }
    const auto quoted = pieces_between(part, "'\"");
    for (std::size_t index = 1; index < quoted.size(); index += 2)
      add_word(expression, quoted[index]);
  }

  void add_word(const std::string& expression, std::string_view word) {
    const auto number = signals::parse_number(word);
    for (const signals::SignalId id : inputs_of(expression)) {
      std::set<TrialValue>& values = values_[index_of(id)];
      if (catalogue_[id].type == signals::ValueType::Text) {
        values.emplace(std::string(word));
      } else if (number) {
        const double step = *number == std::round(*number) ? 1 : std::abs(*number) / 100;
        values.insert({*number - step, *number, *number + step});
      }
    }
  }

  void add_meter(const BindingSpec& binding) {
    constexpr int kSteps = 48;
    const auto& scale = binding.meter->scale;
    // Of a choice of units, the one that needs the largest values reaches the end.
    std::vector<std::string> units{binding.unit ? binding.unit->constant.value_or("") : ""};
    if (binding.unit) {
      for (const auto& [key, unit] : binding.unit->map) units.push_back(unit);
    }
    for (const signals::SignalId id : inputs_of(binding.signal->text)) {
      if (catalogue_[id].type == signals::ValueType::Text) continue;
      for (const std::string& unit : units) {
        const auto to_own =
            signals::find_conversion(unit, catalogue_[id].unit).value_or(signals::Conversion());
        for (int step = 0; step <= kSteps; ++step) {
          const double value =
              to_own(std::lerp(scale.front()[0], scale.back()[0], 1.0 * step / kSteps));
          if (std::isfinite(value)) values_[index_of(id)].emplace(value);
        }
      }
    }
  }

  const std::vector<signals::SignalId>& inputs_of(const std::string& text) {
    const auto [known, is_new] = inputs_.try_emplace(text);
    if (!is_new) return known->second;
    if (const auto expression = signals::Expression::compile(text, catalogue_)) {
      known->second.assign(expression->inputs().begin(), expression->inputs().end());
    }
    return known->second;
  }

  const signals::Catalogue& catalogue_;
  std::vector<std::set<TrialValue>> values_;
  std::map<std::string, std::vector<signals::SignalId>> inputs_;
};

}  // namespace

std::vector<std::vector<TrialValue>> trial_values(const AppSpec& app,
                                                  const signals::Catalogue& catalogue) {
  TrialCollector collector(catalogue);
  for (const PlacedBinding& placed : all_bindings(app)) collector.add_binding(*placed.binding);
  for (const auto* choices : {&app.modes, &app.variables}) {
    for (const auto& [name, choice] : *choices) collector.add_choice(choice);
  }
  for (const auto* choice : {&app.strings.language, &app.design.collection}) {
    if (*choice) collector.add_choice(**choice);
  }
  return collector.finish(app);
}

}  // namespace steadylight::app
