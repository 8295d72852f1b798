#include <algorithm>
#include <map>

#include "app/bind/parts.h"
#include "app/bind/text_format.h"

namespace steadylight::app {
namespace {

using StringTable = std::vector<Named<std::string>>;

/// One outcome of a binding's `text`, in one language.
struct Wording {
  std::vector<TextPiece> pieces;
  std::string decimal_point = ".";
};

bool ignores_signal(const BindingSpec& binding) {
  const auto& text = binding.text->constant;
  return binding.signal && text && text->find('{') == std::string::npos && !binding.telltale &&
         binding.variants.empty() && binding.colors.empty() && !binding.meter && !binding.image;
}

class TextPart {
 public:
  TextPart(const Part& part, Watcher& watcher)
      : target_(&part.target),
        rounding_(part.spec.rounding),
        quantity_(part, watcher, std::nullopt),
        choice_(part.choice(*part.spec.text, watcher)) {
    const StringsSpec& strings = part.binder.app().strings;
    std::vector<std::string> names;
    names.reserve(strings.tables.size());
    for (const auto& table : strings.tables) names.push_back(table.name);
    if (strings.language) {
      language_.emplace(*strings.language,
                        ChoiceContext{part.binder.watchers(), part.binder.problems(), watcher},
                        names);
      for (const std::string& name : language_->outcomes()) {
        language_places_.push_back(std::ranges::find(names, name) - names.begin());
      }
    }
    if (strings.tables.empty()) add_language(part, watcher, {});
    for (const auto& table : strings.tables) add_language(part, watcher, table);
    if (ignores_signal(part.spec)) {
      part.binder.problems().add(
          part.spec.text->origin,
          "the text does not show its signal; add a field, such as {{:.0f}}");
    }
  }

  void operator()() {
    const auto picked = choice_.pick();
    const auto language = language_ ? language_->pick() : std::nullopt;
    text_ = picked ? "" : kDashes;
    if (picked) write(wordings_[language ? language_places_[*language] : 0][*picked]);
    if (target_->settings().text != text_) target_->change().text = text_;
  }

 private:
  void add_language(const Part& part, Watcher& watcher, const Named<StringTable>& table) {
    const std::string& origin = part.spec.text->origin;
    const auto point = std::ranges::find(table.value, "decimal_point", &Named<std::string>::name);
    std::vector<Wording>& wordings = wordings_.emplace_back();
    for (const std::string& text : choice_.outcomes()) {
      auto pieces = parse_text_template(text, table.value);
      if (!pieces) {
        const bool is_translated = text.find("{@") != std::string::npos && !table.name.empty();
        part.binder.problems().add(origin, "{}{}",
                                   is_translated ? "in [strings." + table.name + "], " : "",
                                   pieces.error().message);
        continue;
      }
      for (const TextPiece& piece : *pieces) read_field(part, watcher, piece);
      wordings.push_back({*pieces, point == table.value.end() ? "." : point->value});
    }
  }

  void read_field(const Part& part, Watcher& watcher, const TextPiece& piece) {
    const std::string& origin = part.spec.text->origin;
    if (piece.field != TextPiece::Field::Value || named_.contains(piece.signal)) return;
    if (!piece.signal.empty()) {
      const Reading& reading = part.binder.watchers().read(&watcher, {origin, piece.signal});
      named_[piece.signal] = &reading;
      if (reading.expression && reading.expression->inputs().empty()) {
        part.binder.problems().add(origin, "the field '{}' names no signal", piece.signal);
      }
    } else if (!part.spec.signal) {
      part.binder.problems().add(origin, "the text shows a value, so the binding needs a 'signal'");
    }
  }

  void write(const Wording& wording) {
    for (const TextPiece& piece : wording.pieces) {
      text_ += piece.literal;
      if (piece.field == TextPiece::Field::Unit) text_ += quantity_.unit();
      if (piece.field != TextPiece::Field::Value) continue;
      const Reading* reading = piece.signal.empty() ? quantity_.reading() : named_[piece.signal];
      const bool is_text = reading && reading->expression->type() == signals::ValueType::Text;
      append_value(text_, reading ? reading->value : signals::Value{}, is_text, piece.format,
                   {piece.signal.empty() ? rounding_ : Rounding{}, wording.decimal_point});
    }
  }

  Target* target_;
  Rounding rounding_;
  Quantity quantity_;
  Choice choice_;
  std::optional<Choice> language_;
  /// For each outcome of `language_`, its table.
  std::vector<std::size_t> language_places_;
  /// By language, then by outcome.
  std::vector<std::vector<Wording>> wordings_;
  std::map<std::string, const Reading*> named_;
  std::string text_;
};

}  // namespace

void bind_text(const Part& part) {
  Watcher& watcher = part.begin("text");
  on_change(watcher, TextPart(part, watcher));
}

}  // namespace steadylight::app
