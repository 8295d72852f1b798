#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "signals/can/j1939.h"
#include "signals/replay/csv.h"
#include "steadylight/signals/catalogue.h"
#include "steadylight/signals/config.h"
#include "steadylight/signals/units.h"

namespace steadylight::signals {

/// Takes a number as it is fed to the one in the table.
struct Scaling {
  Conversion correction;
  Conversion to_own_unit;

  double operator()(double fed) const { return to_own_unit(correction(fed)); }
};

/// The rules of one signal.
struct Intake {
  std::optional<Duration> timeout;
  /// These two are for values that come as text, from a CSV or the socket.
  std::vector<double> unavailable_numbers;
  std::vector<std::string> unavailable_texts;
  /// For a CSV. The socket gives values in the signal's own unit.
  Scaling scaling;
  /// The only source that may feed it.
  std::optional<std::size_t> source;
  /// The live bus that keeps the socket from setting it.
  std::string locked_by;
  bool set_by_app = false;
};

/// From one signal of a DBC to one of the table.
struct Route {
  SignalId target{};
  IdFilter filter;
  const DbcMessage* message = nullptr;
  const DbcSignal* signal = nullptr;
  const DbcSignal* alive_counter = nullptr;
  ReservedCodes reserved;
  std::vector<double> unavailable;  ///< Raw values.
  Scaling scaling;
  std::optional<Duration> period;
};

struct SourceWiring {
  SourceConfig config;
  /// Set for a bus and a candump log. The routes point into it.
  std::shared_ptr<const Database> database;
  std::vector<Route> routes;
  std::optional<CsvSurvey> csv;
};

/// What a SignalPlan holds.
struct Wiring {
  Catalogue catalogue;
  std::vector<Intake> intakes;
  std::vector<SourceWiring> sources;

  const Intake& intake(SignalId id) const { return intakes[index_of(id)]; }

  /// The value that a CSV's cell or the socket's word stands for. It may borrow `text`.
  Result<Value> read_value(SignalId id, std::string_view text, const Scaling& scaling = {}) const;
};

/// Whether `text` is one of the ways to write "no data": "", "NaN", "N/A" and so on.
bool means_no_data(std::string_view text);

/// A number, or "true" or "false" as 1 or 0.
std::optional<double> parse_reading(std::string_view text);

}  // namespace steadylight::signals
