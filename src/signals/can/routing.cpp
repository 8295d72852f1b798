#include "signals/can/routing.h"

#include <algorithm>

#include "base/nearest_name.h"
#include "signals/dbc/decode.h"
#include "signals/text/words.h"
#include "signals/units/spellings.h"

namespace steadylight::signals {
namespace {

template <typename Named>
bool is_named(const Named& named, std::string_view name) {
  return named.name == name || (named.long_name == name && !name.empty());
}

Result<const DbcSignal*> find_alive_counter(const SignalConfig& config, const DbcMessage& message) {
  if (config.alive_counter.empty()) return nullptr;
  std::string_view name = config.alive_counter;
  take_prefix(name, full_name(message) + ".");
  std::vector<std::string> names;
  for (const DbcSignal& signal : message.signals) {
    if (is_named(signal, name) && !signal.fault.empty()) return fail("{}", signal.fault);
    if (is_named(signal, name)) return &signal;
    names.push_back(full_name(signal));
  }
  return fail("the alive counter '{}' is not in the message {}{}", name, full_name(message),
              nearest_name_hint(name, names));
}

Result<IdFilter> find_filter(const SignalConfig& config, const SourceWiring& source,
                             const DbcMessage& message, bool j1939) {
  if (!j1939 && config.source_address)
    return fail(
        "source_address is for J1939, and {} is no such message; set j1939 = true in its "
        "[[source]] if it is",
        message.name);
  if (!j1939) return IdFilter{message.id};
  return listed_filter(
      message, config.source_address ? config.source_address : source.config.source_address);
}

/// A label in lower case, without its spaces and marks.
std::string letters_of(std::string_view label) {
  std::string letters = lowercase(label);
  std::erase_if(letters, [](char letter) { return letter == '_' || !is_word_letter(letter); });
  return letters;
}

/// Makers keep the highest codes of a measurement for a sensor that has no reading.
bool is_error_code(const Field& field, const Label& label) {
  return field.encoding == Encoding::Unsigned && field.length > 4 &&
         label.value >= std::ldexp(1, field.length) - 4 &&
         is_one_of(letters_of(label.text),
                   "error|fault|faulty|invalid|unknown|init|unavailable|nodataexists|"
                   "fehler|ungueltig|ungültig|unterspannung|nichtverbaut");
}

Result<Route> make_route(const SignalConfig& config, const SourceWiring& source,
                         const DbcMessage& message, const DbcSignal& signal) {
  if (!message.fault.empty()) return fail("{}", message.fault);
  if (!signal.fault.empty()) return fail("{}", signal.fault);
  const bool j1939 =
      (message.id & kExtendedFlag) != 0 && source.config.j1939.value_or(message.j1939);
  Route route{.message = &message, .signal = &signal};
  SL_TRY_ASSIGN(route.filter, find_filter(config, source, message, j1939));
  SL_TRY_ASSIGN(route.alive_counter, find_alive_counter(config, message));
  std::vector<Label> labels = signal.labels;
  labels.insert(labels.end(), config.labels.begin(), config.labels.end());
  SL_TRY_ASSIGN(route.unavailable, unavailable_values(config, labels));
  for (double& raw : route.unavailable) raw = raw_as_written(signal.field, raw);
  if (!config.not_available && is_known_unit(config.unit.empty() ? signal.unit : config.unit))
    for (const Label& label : labels)
      if (is_error_code(signal.field, label)) route.unavailable.push_back(label.value);
  const bool keeps_every_code = config.not_available && config.not_available->empty();
  if (j1939 && !keeps_every_code) route.reserved = ReservedCodes(signal.field, labels);
  // A multiplexed signal comes less often than its message.
  if (message.cycle && !signal.multiplexer)
    route.period = from_seconds(to_seconds(*message.cycle) / source.config.speed);
  return route;
}

bool says_not_available(std::string_view label) {
  return label.ends_with("_SNA") ||
         is_one_of(letters_of(label),
                   "sna|na|notavailable|signalnotavailable|valuenotavailable|"
                   "nichtverfuegbar|nichtverfügbar");
}

}  // namespace

Result<std::vector<double>> unavailable_values(const SignalConfig& config,
                                               const std::vector<Label>& labels) {
  std::vector<double> values;
  if (!config.not_available) {
    for (const Label& label : labels)
      if (says_not_available(label.text)) values.push_back(label.value);
    return values;
  }
  const SignalInfo table{.name = config.name, .labels = labels};
  for (const std::variant<double, std::string>& listed : *config.not_available) {
    const std::string* text = std::get_if<std::string>(&listed);
    if (text == nullptr) values.push_back(std::get<double>(listed));
    if (text != nullptr && !config.from.empty()) SL_TRY(table.value_of(*text));
    for (const Label& label : labels)
      if (text != nullptr && label.text == *text) values.push_back(label.value);
  }
  return values;
}

Result<std::optional<Route>> find_route(const SignalConfig& config, const SourceWiring& source) {
  const std::string_view from = config.from;
  const std::size_t dot = from.find('.');
  const std::string_view signal_name = from.substr(dot + 1);
  std::optional<Route> route;
  for (const DbcMessage& message : source.database->messages) {
    if (dot != std::string_view::npos && !is_named(message, from.substr(0, dot))) continue;
    for (const DbcSignal& signal : message.signals) {
      if (!is_named(signal, signal_name)) continue;
      if (route)
        return fail("'{}' is in {} twice: {}.{} on line {}, and {}.{} on line {}", from,
                    source.config.dbc, route->message->name, signal_name, route->signal->line,
                    message.name, signal_name, signal.line);
      SL_TRY_ASSIGN(route, make_route(config, source, message, signal));
    }
  }
  return route;
}

Failure no_route(std::string_view from, std::span<const SourceWiring* const> sources) {
  if (sources.empty()) return fail("it comes from '{}', but no [[source]] has a dbc", from);
  std::vector<std::string> names;
  std::string files;
  std::string broken;
  for (const SourceWiring* source : sources) {
    files += (files.empty() ? "" : " or ") + source->config.dbc;
    if (broken.empty() && !source->database->faults.empty())
      broken = ". A broken line may hide it: " + source->database->faults.front();
    for (const DbcMessage& message : source->database->messages)
      for (const DbcSignal& signal : message.signals)
        names.push_back(full_name(message) + '.' + full_name(signal));
  }
  return fail("no signal '{}' in {}{}{}", from, files, nearest_name_hint(from, names), broken);
}

}  // namespace steadylight::signals
