#include "steadylight/signals/units.h"

#include <numbers>
#include <string>
#include <vector>

#include "base/nearest_name.h"
#include "signals/text/words.h"
#include "signals/units/spellings.h"

namespace steadylight::signals {
namespace {

/// A number x in this unit is (x - zero) * times / per in the first unit of its quantity.
struct Unit {
  std::string_view quantity;
  std::string_view spellings;
  double times = 1;
  double per = 1;
  double zero = 0;
  /// It is times / per / x instead.
  bool inverse = false;
};

constexpr double kMile = 1.609344;
constexpr double kUsGallon = 3.785411784;
constexpr double kUkGallon = 4.54609;
constexpr double kPi = std::numbers::pi;

constexpr Unit kUnits[] = {
    {"speed", "km/h|kph|kmh|km/hr|kmph|kilometer/hour|kilometerperhour"},
    {"speed", "m/s|mps|m/sec|meters/sec|meterpersecon", 3.6},
    {"speed", "cm/s", 0.036},
    {"speed", "mph|mi/h|mi/hr", kMile},
    {"speed", "kn|kt|knot|knots", 1.852},
    {"length", "m|meter|meters|metre|metres"},
    {"length", "km|kilometer|kilometers|kilometre|kilometres", 1000},
    {"length", "cm", 1, 100},
    {"length", "mm|millimeter", 1, 1000},
    {"length", "mi|mile|miles", 1609.344},
    {"length", "yd", 0.9144},
    {"length", "ft|feet", 0.3048},
    {"length", "inch|in", 0.0254},
    {"temperature", "celsius|degc|c|cel|degrecelsi|degreesc|degreec|degreescelsius|gradc|℃"},
    {"temperature", "fahrenheit|degf|f|degreesf|degreef|℉", 5, 9, 32},
    {"temperature", "k|kelvin|degk", 1, 1, 273.15},
    {"pressure", "kpa|kpag|kilopascal"},
    {"pressure", "pa", 1, 1000},
    {"pressure", "mpa", 1000},
    {"pressure", "bar", 100},
    {"pressure", "mbar|hpa|millibar", 1, 10},
    {"pressure", "psi", 6.894757293168361},
    {"pressure", "inhg", 3.386389},
    {"volume", "l|liter|liters|litre|litres"},
    {"volume", "ml|milliliter|cm^3|cm3", 1, 1000},
    {"volume", "gal|gallon|gallons|gal-us", kUsGallon},
    {"volume", "gal-uk", kUkGallon},
    {"flow", "l/h|l/hr|lph|liters/hr"},
    {"flow", "l/min|lpm", 60},
    {"flow", "gal/h|gph", kUsGallon},
    {"fuel use", "l/100km|litre/100km"},
    {"fuel use", "ml/100km", 1, 1000},
    {"fuel use", "km/l|km/liters|kilometers/liter", 100, 1, 0, true},
    {"fuel use", "mpg|mpg-us", 100 * kUsGallon, kMile, 0, true},
    {"fuel use", "mpg-uk", 100 * kUkGallon, kMile, 0, true},
    {"energy use", "kwh/100km"},
    {"energy use", "wh/km", 1, 10},
    {"energy use", "wh/mi", 1, 10 * kMile},
    {"energy use", "km/kwh", 100, 1, 0, true},
    {"energy use", "mi/kwh", 100, kMile, 0, true},
    {"rate of turn", "rpm|1/min|/min|r/min|u/min|upm|umin|min-1|min^-1|rev/min|minutinver"},
    {"rate of turn", "hz|hertz|1/s|rps|u/sec", 60},
    {"rate of turn", "rad/s|rad/sec", 30, kPi},
    {"rate of turn",
     "degrees/s|deg/s|deg/sec|deg/sek|degree/s|degrees/sec|degrees/second|grad/s|grad/"
     "sec|degreofarcpersecon",
     1, 6},
    {"angle", "degrees|deg|degree|grad|deggrad|degreofarc|degreeofarc"},
    {"angle", "rad|radians", 180, kPi},
    {"acceleration", "m/s^2|m/s2|m/s²|m/s/s|m/s**2|m/sec^2|meterperseconsquar"},
    {"acceleration", "cm/s^2", 1, 100},
    {"acceleration", "gn|forceofgravi", 9.80665},
    {"time", "s|sec|secs|second|seconds|secon"},
    {"time", "ms|msec|millisecon|millisecond", 1, 1000},
    {"time", "min|minute|minutes|minut", 60},
    {"time", "h|hr|hour|hours", 3600},
    {"time", "day|days", 86400},
    {"share", "percent|%|pct|%full"},
    {"share", "ratio", 100},
    {"power", "w|watt|watts"},
    {"power", "kw|kilowatt", 1000},
    {"power", "hp", 745.6998715822702},
    {"power", "ps", 735.49875},
    {"energy", "wh"},
    {"energy", "kwh", 1000},
    {"energy", "j", 1, 3600},
    {"energy", "kj", 10, 36},
    {"torque", "nm|n.m|n*m|n·m|newtometer"},
    {"torque", "lb-ft|lbft|ft-lb", 1.3558179483314004},
    {"voltage", "v|volt|volts"},
    {"voltage", "mv|millivolt", 1, 1000},
    {"current", "a|amp|amps|amper|ampere"},
    {"current", "ma", 1, 1000},
    {"charge", "ah|amphour|amperehour"},
    {"charge", "mah", 1, 1000},
    {"mass", "kg|kilogram"},
    {"mass", "t|tonne", 1000},
    {"mass", "lbs|lb", 0.45359237},
};

const Unit* find_unit(std::string_view written) {
  if (written == "kN") return nullptr;  // A force, not knots.
  std::string spelling = lowercase(written);
  std::erase(spelling, ' ');
  if (spelling.starts_with("unit_")) spelling.erase(0, 5);
  // The last two are what is left of the sign in a file that was once saved in a wrong encoding.
  for (const std::string_view degree : {"°", "º", "Â°", "\uFFFD"})
    if (spelling.starts_with(degree)) spelling.replace(0, degree.size(), "deg");
  for (const Unit& unit : kUnits)
    if (is_one_of(spelling, unit.spellings)) return &unit;
  return nullptr;
}

Failure unknown_unit(std::string_view from, std::string_view to, std::string_view unknown) {
  std::vector<std::string> names;
  for (const Unit& unit : kUnits)
    names.emplace_back(unit.spellings.substr(0, unit.spellings.find('|')));
  return fail("cannot convert '{}' to '{}': the unit '{}' is unknown{}", from, to, unknown,
              nearest_name_hint(unknown, names));
}

}  // namespace

bool is_known_unit(std::string_view unit) {
  return find_unit(unit) != nullptr;
}

bool means_no_unit(std::string_view unit) {
  return unit.empty() || is_one_of(unit, "-|none|unit_none|unitless|n/a");
}

Result<Conversion> find_conversion(std::string_view from, std::string_view to) {
  if (from == to) return Conversion{};
  const Unit* source = find_unit(from);
  const Unit* target = find_unit(to);
  if (source == nullptr || target == nullptr) return unknown_unit(from, to, source ? to : from);
  if (source->quantity != target->quantity)
    return fail("cannot convert '{}' ({}) to '{}' ({})", from, source->quantity, to,
                target->quantity);
  const double up = source->times * target->per;
  const double down = source->per * target->times;
  const double scale = target->inverse ? down / up : up / down;
  return Conversion{scale, target->zero - source->zero * scale, source->inverse != target->inverse};
}

}  // namespace steadylight::signals
