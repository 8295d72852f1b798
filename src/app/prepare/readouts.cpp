#include "app/prepare/readouts.h"

#include <algorithm>

#include "app/bind/binder.h"
#include "app/bind/text_format.h"
#include "app/prepare/lamp_rules.h"
#include "design/node.h"

namespace steadylight::app {
namespace {

using SafeWording = guard::Readout::Wording;

constexpr const char* kVssSpeed = "Vehicle.Speed";
constexpr std::array kVssGears{"Vehicle.Powertrain.Transmission.SelectedGear",
                               "Vehicle.Powertrain.Transmission.CurrentGear"};

template <typename Outcome>
guard::Pick<Outcome> constant_pick(Outcome outcome) {
  return {.table = {.no_data = 0}, .outcomes = {std::move(outcome)}};
}

bool shows_a_value(const BindingSpec& binding) {
  return binding.signal ||
         (binding.text && binding.text->constant.value_or("{").find('{') != std::string::npos) ||
         std::ranges::any_of(binding.variants,
                             [](const auto& variant) { return variant.value.by.has_value(); });
}

/// The first that follows a signal.
const VariantSpec& bound_variant(const BindingSpec& binding) {
  const auto found = std::ranges::find_if(
      binding.variants, [](const VariantSpec& variant) { return !variant.value.constant; });
  return found == binding.variants.end() ? binding.variants.front() : *found;
}

/// Higher is better, and 0 is no use. A text says more than a needle.
int rank_for(Role role, const BindingSpec& binding, std::span<const PlacedBinding> all) {
  const auto gives_role = [&](const PlacedBinding& other) {
    return other.binding->role == role && other.binding->node.path == binding.node.path;
  };
  const std::string_view name = role == Role::Speed ? "speed" : "gear";
  const std::string_view own =
      binding.node.path.empty() ? "" : std::string_view(binding.node.path.back());
  const bool is_named =
      (own.starts_with('#') || own.starts_with('$')) && guard::same_letters(own.substr(1), name);
  const bool reads_speed =
      role == Role::Speed && binding.signal && binding.signal->text == kVssSpeed;
  const bool has_words = binding.text || !binding.variants.empty();
  if (!shows_a_value(binding)) return 0;
  if (binding.role == role) return has_words ? 8 : 6;
  if (std::ranges::any_of(all, gives_role)) return has_words ? 7 : 5;
  if (is_named) return has_words ? 4 : 2;
  if (reads_speed && binding.text) return 3;
  return reads_speed && binding.meter && binding.unit ? 1 : 0;
}

/// Turns one binding into a Readout, through the same choices as the renderer's.
class ReadoutMaker {
 public:
  ReadoutMaker(const AppSpec& app, const BindingSpec& binding, const signals::Catalogue& catalogue)
      : app_(app), binding_(binding), catalogue_(catalogue), watchers_(catalogue, problems_) {}

  /// `variants` are the values of the node's variant property, if it has one bound.
  Result<guard::Readout> make(Role role, std::span<const std::string> variants) {
    guard::Readout readout{.rounding = binding_.rounding};
    readout.wording = role == Role::Speed ? speed_wording() : gear_wording(variants);
    if (binding_.unit && binding_.signal) {
      readout.unit = pick_of(*binding_.unit, {});
    } else {
      readout.unit = constant_pick(
          role == Role::Speed ? own_unit(readout.wording.outcomes.front().value) : "");
    }
    SL_TRY(problems_.result());
    return readout;
  }

 private:
  std::string signal() const { return binding_.signal ? binding_.signal->text : ""; }

  guard::Pick<std::string> pick_of(const ChoiceSpec& spec, std::span<const std::string> allowed) {
    const std::string unit = binding_.unit ? binding_.unit->constant.value_or("") : "";
    const Choice choice(spec, {watchers_, problems_, watchers_.add(), binding_.signal, unit},
                        allowed);
    if (spec.constant) return constant_pick(*spec.constant);
    return {spec.by ? spec.by->text : signal(), spec.by ? "" : unit, choice.table(),
            choice.outcomes()};
  }

  /// An expression that scales a speed by hand keeps the name of a unit that it no longer has.
  std::string own_unit(const std::string& text) const {
    bool is_scaled = false;
    bool in_quotes = false;
    for (const char letter : catalogue_.find(text) ? "" : text) {
      in_quotes ^= letter == '\'' || letter == '"' || letter == '`';
      is_scaled |= !in_quotes && (letter == '*' || letter == '/');
    }
    const auto expression = signals::Expression::compile(text, catalogue_);
    return expression && !is_scaled ? expression->unit() : "";
  }

  /// The template's first value, with the text before it and after it, in the first language.
  SafeWording wording_of(const std::string& text) {
    const auto& tables = app_.strings.tables;
    const auto pieces = problems_.take(
        binding_.node.origin,
        parse_text_template(
            text, tables.empty() ? std::span<const Named<std::string>>() : tables.front().value));
    SafeWording wording;
    for (const TextPiece& piece : pieces.value_or(std::vector<TextPiece>())) {
      (wording.value.empty() ? wording.before : wording.after) += piece.literal;
      if (piece.field != TextPiece::Field::Value) continue;
      if (!wording.value.empty()) return {wording.before, wording.value, wording.by_label};
      wording.value = piece.signal.empty() ? signal() : piece.signal;
      wording.by_label = piece.format.empty();
    }
    return wording;
  }

  guard::Pick<SafeWording> speed_wording() {
    std::string value = signal();
    if (value.empty() && binding_.text) {
      for (const std::string& text : pick_of(*binding_.text, {}).outcomes) {
        if (value.empty()) value = wording_of(text).value;
      }
    }
    return constant_pick(SafeWording{.value = value});
  }

  /// "R" serves as a gear, but not "Variant 3".
  bool reads_better_than(const guard::Pick<std::string>& variants) const {
    const auto id = catalogue_.find(variants.by);
    const auto is_long = [](const std::string& name) { return name.size() > 3; };
    const auto is_longer = [&](const guard::ChoiceTable::Row& row) {
      return is_long(variants.outcomes[row.outcome]);
    };
    return id && !catalogue_[*id].labels.empty() &&
           std::ranges::any_of(variants.table.rows, is_longer);
  }

  guard::Pick<SafeWording> gear_wording(std::span<const std::string> variants) {
    if (!binding_.text && binding_.variants.empty()) return plain_gear(signal());
    const guard::Pick<std::string> words = binding_.text
                                               ? pick_of(*binding_.text, {})
                                               : pick_of(bound_variant(binding_).value, variants);
    if (!binding_.text && reads_better_than(words)) return plain_gear(words.by);
    guard::Pick<SafeWording> pick{words.by, words.by_unit, words.table};
    if (!pick.by.empty()) pick.table.no_data.reset();  // Dashes say it best.
    for (const std::string& text : words.outcomes) {
      pick.outcomes.push_back(binding_.text ? wording_of(text) : SafeWording{.before = text});
    }
    return pick;
  }

  /// VSS gives numbers to the gears that have letters.
  guard::Pick<SafeWording> plain_gear(const std::string& value) const {
    const SafeWording plain{.value = value, .by_label = true};
    const auto id = catalogue_.find(value);
    if (!id || !catalogue_[*id].labels.empty() ||
        catalogue_[*id].type == signals::ValueType::Text ||
        std::ranges::find(kVssGears, value) == kVssGears.end()) {
      return constant_pick(plain);
    }
    return {.by = value,
            .table = {.rows = {{"", {{-127, -1}}, 1},
                               {"", {{0, 0}}, 2},
                               {"", {{126, 126}}, 3},
                               {"", {{127, 127}}, 4}},
                      .otherwise = 0},
            .outcomes = {plain, {"R"}, {"N"}, {"P"}, {"D"}}};
  }

  const AppSpec& app_;
  const BindingSpec& binding_;
  const signals::Catalogue& catalogue_;
  Problems problems_;
  Watchers watchers_;
};

std::vector<std::string> words_of(const guard::Readout& readout,
                                  const signals::Catalogue& catalogue) {
  std::vector<std::string> words;
  for (const SafeWording& wording : readout.wording.outcomes) {
    words.insert(words.end(), {wording.before, wording.after});
    if (wording.value.empty()) continue;
    const auto expression = signals::Expression::compile(wording.value, catalogue);
    if (!expression) continue;
    const bool is_text = expression->type() == signals::ValueType::Text;
    for (const signals::SignalId id : expression->inputs()) {
      for (const signals::Label& label : catalogue[id].labels) {
        if (is_text || wording.by_label) words.push_back(label.text);
      }
    }
    for (char letter = ' '; is_text && letter <= 'z'; ++letter) words.emplace_back(1, letter);
  }
  return words;
}

Result<FoundReadout> readout_of(Role role, const AppSpec& app, const PlacedBinding& placed,
                                const scene::Resources& resources,
                                const signals::Catalogue& catalogue) {
  const BindingSpec& binding = *placed.binding;
  FoundReadout found;
  std::vector<std::string> variants;
  if (!binding.node.path.empty()) {
    SL_TRY_ASSIGN(
        const auto catalog,
        scene::Catalog::of(resources, placed.component ? placed.component->name : app.design.root));
    Scope scope(catalog, nullptr);
    SL_TRY_ASSIGN(const Target* target, scope.find(binding.node.path, true));
    if (const auto& text = target->first_entry().node->text) found.font = text->style.family;
    if (!binding.variants.empty()) {
      SL_TRY_ASSIGN(auto property, variant_property(*target, bound_variant(binding).property));
      variants = std::move(property.value);
    }
  }
  SL_TRY_ASSIGN(found.readout, ReadoutMaker(app, binding, catalogue).make(role, variants));
  found.words = words_of(found.readout, catalogue);
  return found;
}

}  // namespace

Result<std::optional<FoundReadout>> find_readout(Role role,
                                                 std::span<const AppSpec* const> displays,
                                                 const scene::Resources& resources,
                                                 const signals::Catalogue& catalogue) {
  int best_rank = 0;
  PlacedBinding best;
  const AppSpec* best_app = displays.front();
  for (const AppSpec* app : displays) {
    const std::vector<PlacedBinding> all = all_bindings(*app);
    for (const PlacedBinding& placed : all) {
      const int rank = rank_for(role, *placed.binding, all);
      if (rank <= best_rank) continue;
      best_rank = rank;
      best = placed;
      best_app = app;
    }
  }
  BindingSpec by_name;
  for (const char* name :
       role == Role::Speed ? std::span(&kVssSpeed, 1) : std::span<const char* const>(kVssGears)) {
    if (best.binding || !catalogue.find(name)) continue;
    by_name.signal = Formula{best_app->path, name};
    best.binding = &by_name;
  }
  if (!best.binding) return std::nullopt;
  return readout_of(role, *best_app, best, resources, catalogue);
}

}  // namespace steadylight::app
