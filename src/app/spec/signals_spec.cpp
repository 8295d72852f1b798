#include "app/spec/signals_spec.h"

#include "signals/text/words.h"

namespace steadylight::app {
namespace {

// Wrappers, since `describe` is looked up in the namespace of its type.
struct SourceEntry {
  signals::SourceConfig config;
};
struct SignalEntry {
  signals::SignalConfig config;
};
struct NumberOrLabel {
  std::variant<double, std::string> value;
};

void read_toml(const TomlInput& input, NumberOrLabel& target) {
  if (input.value.kind == TomlValue::Kind::Number) {
    target.value = input.value.number;
  } else {
    app::read_toml(input, target.value.emplace<std::string>());
  }
}

void describe(TomlSection& section, SourceEntry& entry) {
  signals::SourceConfig& source = entry.config;
  source.place = section.origin();
  section.read("name", source.name);
  section.read_path("replay", source.replay);
  section.read("can", source.can);
  section.read_path("dbc", source.dbc);
  section.read("interface", source.interface);
  section.read("speed", source.speed);
  section.read("loop", source.loop);
  section.read("j1939", source.j1939);
  section.read("source_address", source.source_address);
}

void read_timeout(TomlSection& section, signals::SignalConfig& signal) {
  const auto timeout = section.find("timeout_ms");
  if (!timeout) return;
  if (timeout->value.kind != TomlValue::Kind::Text) return app::read_toml(*timeout, signal.timeout);
  if (timeout->value.text != "never") {
    section.problems().add(timeout->value.origin, "'timeout_ms' must be a number or \"never\"");
  }
  signal.timeout = signals::kNeverStale;
}

void read_labels(TomlSection& section, signals::SignalConfig& signal) {
  std::vector<Named<std::string>> labels;
  section.read("labels", labels);
  for (const auto& [raw, text] : labels) {
    const auto number = signals::parse_number(raw);
    if (!number) section.problems().add(signal.place, "the key '{}' of 'labels' is no number", raw);
    signal.labels.push_back({number.value_or(0), text});
  }
}

void describe(TomlSection& section, SignalEntry& entry) {
  signals::SignalConfig& signal = entry.config;
  signal.place = section.origin();
  section.read("from", signal.from);
  section.read("source", signal.source);
  section.read("unit", signal.unit);
  section.read("scale", signal.scale);
  section.read("offset", signal.offset);
  if (const auto is_text = section.read_word<bool>("type", {"number", "text"})) {
    signal.type = *is_text ? signals::ValueType::Text : signals::ValueType::Number;
  }
  read_timeout(section, signal);
  if (std::vector<NumberOrLabel> codes; section.read("not_available", codes)) {
    signal.not_available.emplace();
    for (const NumberOrLabel& code : codes) signal.not_available->push_back(code.value);
  }
  section.read("alive_counter", signal.alive_counter);
  section.read("source_address", signal.source_address);
  read_labels(section, signal);
  section.read("allow_set", signal.allow_set);
}

}  // namespace

signals::SignalsConfig read_signals_config(TomlSection& file) {
  std::vector<SourceEntry> sources;
  std::vector<Named<SignalEntry>> entries;
  file.read("source", sources);
  file.read("signals", entries);
  signals::SignalsConfig config;
  for (const SourceEntry& source : sources) config.sources.push_back(source.config);
  for (const auto& [name, entry] : entries) config.signals.emplace_back(entry.config).name = name;
  return config;
}

signals::SignalsConfig signals_set_by_app(const signals::Catalogue& catalogue) {
  signals::SignalsConfig config;
  for (const signals::SignalInfo& signal : catalogue.all()) {
    config.signals.push_back({.name = signal.name,
                              .unit = signal.unit,
                              .type = signal.type,
                              .labels = signal.labels,
                              .set_by_app = true});
  }
  return config;
}

}  // namespace steadylight::app
