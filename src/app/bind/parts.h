#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/bind/binder.h"

// One function for each key of a binding. Each adds a watcher that keeps the target up to date.
namespace steadylight::app {

struct Part {
  Binder& binder;
  Scope& scope;
  Target& target;
  const BindingSpec& spec;

  /// Claims that aspect of the target, and gives the watcher that will set it.
  Watcher& begin(const std::string& aspect) const;
  Choice choice(const ChoiceSpec& choice_spec, Watcher& reader,
                std::span<const std::string> allowed = {}) const;
};

/// The binding's signal, in the unit that is picked now.
class Quantity {
 public:
  Quantity(const Part& part, Watcher& reader, std::optional<signals::ValueType> type);

  /// Null if no unit is picked.
  const Reading* reading() const;
  std::string_view unit() const;

 private:
  std::optional<Choice> unit_;
  /// One for each unit.
  std::vector<const Reading*> readings_;
};

/// Makes `update()` the task of a watcher that needs no timer.
template <typename Update>
void on_change(Watcher& watcher, Update update) {
  watcher.task = [update = std::move(update)](Instant) mutable {
    update();
    return UpdatePolicy::idle();
  };
}

void bind_text(const Part& part);
void bind_meter(const Part& part);
void bind_visible(const Part& part);
void bind_telltale(const Part& part);
void bind_image(const Part& part);
void bind_list(const Part& part);
void bind_replacement(const Part& part);
void bind_variant(const Part& part, const VariantSpec& variant);
void bind_number(const Part& part, const NumberProperty& property, const Formula& formula);
void bind_color(const Part& part, const ColorProperty& property, const ChoiceSpec& colors);

}  // namespace steadylight::app
