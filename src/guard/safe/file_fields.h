#pragma once

#include <tuple>

#include "guard/safe/safe_screen.h"

// The layout of the safe screen's file: the members of each struct, in the order in which they are
// stored. Any change here needs a new version.
namespace steadylight::guard {

inline constexpr std::uint32_t kSafeScreenVersion = 1;

template <typename T, typename Wanted>
concept IsStruct = std::is_same_v<std::remove_const_t<T>, Wanted>;

auto stored_fields(IsStruct<signals::Label> auto& v) {
  return std::tie(v.value, v.text);
}
auto stored_fields(IsStruct<signals::SourceConfig> auto& v) {
  return std::tie(v.place, v.name, v.replay, v.can, v.dbc, v.interface, v.speed, v.loop, v.j1939,
                  v.source_address);
}
auto stored_fields(IsStruct<signals::SignalConfig> auto& v) {
  return std::tie(v.place, v.name, v.from, v.source, v.unit, v.scale, v.offset, v.type, v.timeout,
                  v.not_available, v.alive_counter, v.source_address, v.labels, v.allow_set,
                  v.set_by_app);
}
auto stored_fields(IsStruct<present::DisplaySettings> auto& v) {
  return std::tie(v.width, v.height, v.connector, v.mode, v.layout);
}
auto stored_fields(IsStruct<Lamp> auto& v) {
  return std::tie(v.name, v.rule.kind, v.rule.lit, v.rule.blink_period, v.rule.blink_when,
                  v.rule.bulb_check);
}
auto stored_fields(IsStruct<Lettering::Word> auto& v) {
  return std::tie(v.text, v.mask);
}
auto stored_fields(IsStruct<ChoiceTable::Row> auto& v) {
  return std::tie(v.text, v.range, v.outcome);
}
auto stored_fields(IsStruct<std::array<double, 2>> auto& v) {
  return std::tie(v[0], v[1]);
}
auto stored_fields(IsStruct<Readout::Wording> auto& v) {
  return std::tie(v.before, v.value, v.by_label, v.after);
}
template <typename T>
  requires IsStruct<T, Pick<std::string>> || IsStruct<T, Pick<Readout::Wording>>
auto stored_fields(T& v) {
  return std::tie(v.by, v.by_unit, v.table.rows, v.table.otherwise, v.table.no_data, v.outcomes);
}
auto stored_fields(IsStruct<Readout> auto& v) {
  return std::tie(v.wording, v.unit, v.rounding.step, v.rounding.mode, v.figures.words,
                  v.units.words);
}
auto stored_fields(IsStruct<SafeDisplay> auto& v) {
  return std::tie(v.settings, v.rotation, v.speed, v.gear, v.rules.lamps,
                  v.rules.bulb_check.ignition, v.rules.bulb_check.length, v.lamps);
}
auto stored_fields(IsStruct<SafeScreen::InitialValue> auto& v) {
  return std::tie(v.name, v.number, v.text);
}
auto stored_fields(IsStruct<SafeScreen> auto& v) {
  return std::tie(v.displays, v.device, v.signals.sources, v.signals.signals, v.values,
                  v.state_folder);
}

}  // namespace steadylight::guard
