#include "signals/units/vss.h"

#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

/// Names are in lower case, and '|' divides them.
struct Branch {
  std::string_view path;
  std::string_view unit;
  std::string_view leaves;
  /// The leaves lie under instances, such as Row1.Wheel.Left.
  bool instanced = false;
};

constexpr Branch kBranches[] = {
    {"", "km/h", "speed|averagespeed|obd.speed|adas.cruisecontrol.speedset"},
    {"", "km", "traveleddistance|traveleddistancesincestart|tripmeterreading"},
    {"", "km", "service.distancetoservice"},
    {"", "s", "tripduration|service.timetoservice"},
    {"", "kg", "currentoverallweight|curbweight|grossweight"},
    {"Acceleration.", "m/s^2", "longitudinal|lateral|vertical"},
    {"AngularVelocity.", "degrees/s", "roll|pitch|yaw"},
    {"Exterior.", "celsius", "airtemperature"},
    {"Exterior.", "percent", "humidity|lightintensity"},
    {"CurrentLocation.", "degrees", "latitude|longitude|heading"},
    {"CurrentLocation.", "m", "altitude"},
    {"LowVoltageBattery.", "V", "currentvoltage|nominalvoltage"},
    {"LowVoltageBattery.", "A", "currentcurrent"},
    {"Cabin.HVAC.", "celsius", "ambientairtemperature"},
    {"Cabin.HVAC.Station.", "celsius", "temperature", true},
    {"Chassis.", "percent", "accelerator.pedalposition|brake.pedalposition"},
    {"Chassis.", "degrees", "steeringwheel.angle"},
    {"Chassis.Axle.", "kPa", "pressure", true},
    {"Chassis.Axle.", "celsius", "temperature", true},
    {"Chassis.Axle.", "km/h", "speed", true},
    {"OBD.", "rpm", "enginespeed"},
    {"OBD.", "celsius", "coolanttemperature|oiltemperature|intaketemp|ambientairtemperature"},
    {"OBD.", "percent", "fuellevel|engineload|throttleposition"},
    {"OBD.", "kPa", "map|fuelpressure|barometricpressure"},
    {"OBD.", "V", "controlmodulevoltage"},
    {"OBD.", "l/h", "fuelrate"},
    {"Powertrain.", "m", "range|fuelsystem.range|tractionbattery.range"},
    {"Powertrain.", "s", "timeremaining|fuelsystem.timeremaining|tractionbattery.timeremaining"},
    {"Powertrain.", "m", "combustionengine.dieselexhaustfluid.range"},
    {"Powertrain.", "rpm", "combustionengine.speed|electricmotor.speed"},
    {"Powertrain.", "kW", "combustionengine.power|electricmotor.power"},
    {"Powertrain.", "Nm", "combustionengine.torque|electricmotor.torque"},
    {"Powertrain.CombustionEngine.", "celsius",
     "ect|eot|enginecoolant.temperature|engineoil.temperature"},
    {"Powertrain.CombustionEngine.", "kPa", "map|eop"},
    {"Powertrain.CombustionEngine.", "percent", "tps|dieselexhaustfluid.level"},
    {"Powertrain.CombustionEngine.", "h", "enginehours|idlehours"},
    {"Powertrain.ElectricMotor.", "celsius", "temperature|coolanttemperature"},
    {"Powertrain.Transmission.", "celsius", "temperature"},
    {"Powertrain.Transmission.", "km", "travelleddistance"},
    {"Powertrain.FuelSystem.", "percent", "relativelevel"},
    {"Powertrain.FuelSystem.", "l", "absolutelevel|tankcapacity|consumptionsincestart"},
    {"Powertrain.FuelSystem.", "l/100km", "instantconsumption|averageconsumption"},
    {"Powertrain.TractionBattery.", "percent",
     "stateofcharge.current|stateofcharge.displayed|stateofhealth|charging.chargelimit"},
    {"Powertrain.TractionBattery.", "kWh", "stateofcharge.currentenergy|grosscapacity|netcapacity"},
    {"Powertrain.TractionBattery.", "celsius",
     "temperature.average|temperature.min|temperature.max"},
    {"Powertrain.TractionBattery.", "V", "currentvoltage|nominalvoltage"},
    {"Powertrain.TractionBattery.", "A", "currentcurrent"},
    {"Powertrain.TractionBattery.", "W", "currentpower"},
    {"Powertrain.TractionBattery.", "s", "charging.timetocomplete"},
};

}  // namespace

std::string_view vss_unit(std::string_view name) {
  if (!take_prefix(name, "Vehicle.")) return {};
  for (const Branch& branch : kBranches) {
    std::string_view leaf = name;
    if (!take_prefix(leaf, branch.path)) continue;
    if (branch.instanced) leaf.remove_prefix(leaf.rfind('.') + 1);
    if (is_one_of(leaf, branch.leaves)) return branch.unit;
  }
  return {};
}

}  // namespace steadylight::signals
