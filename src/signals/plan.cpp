#include "signals/plan.h"

#include <net/if.h>

#include <algorithm>
#include <cmath>

#include "base/nearest_name.h"
#include "signals/can/routing.h"
#include "signals/dbc/decode.h"
#include "signals/replay/candump.h"
#include "signals/replay/replay.h"
#include "signals/table/shared_table.h"
#include "signals/text/words.h"
#include "signals/units/spellings.h"
#include "signals/units/vss.h"

namespace steadylight::signals {
namespace {

/// Enough to show that a log is one, and too few to delay the first frame.
constexpr std::size_t kLinesCheckedAtLoad = 500;
constexpr double kMaxSpeed = 1000;
constexpr Duration kLongestTimeout = std::chrono::hours(24 * 365);

bool is_address(std::optional<int> address) {
  return !address || (*address >= 0 && *address <= 255);
}

Result<> check_keys(const SourceConfig& config) {
  if (config.replay.empty() == config.can.empty())
    return fail("a source needs either `replay` or `can`");
  if (!(config.speed >= 1 / kMaxSpeed && config.speed <= kMaxSpeed))
    return fail("speed must be from {} to {}", 1 / kMaxSpeed, kMaxSpeed);
  if (!is_address(config.source_address)) return fail("source_address must be from 0 to 255");
  if (config.can.empty()) return {};
  if (config.can.size() >= IF_NAMESIZE)
    return fail("'{}' is too long for an interface", config.can);
  if (config.loop || config.speed != 1 || !config.interface.empty())
    return fail("speed, loop and interface are for a replay, not a bus");
  return {};
}

Result<> check_keys(const SignalConfig& config) {
  if (config.timeout && config.timeout != kNeverStale &&
      (*config.timeout <= Duration(0) || *config.timeout > kLongestTimeout))
    return fail("timeout_ms must be over 0 and at most a year, or \"never\"");
  if (!std::isnormal(config.scale) || !std::isfinite(config.offset))
    return fail("scale and offset must be finite, and scale not 0");
  if (!is_address(config.source_address)) return fail("source_address must be from 0 to 255");
  if (config.from.empty() && (!config.alive_counter.empty() || config.source_address))
    return fail("alive_counter and source_address need `from`");
  if (!config.from.empty() && (config.type == ValueType::Text || config.set_by_app))
    return fail("a signal with `from` is a number that its source feeds");
  if (!config.alive_counter.empty() && config.timeout == kNeverStale)
    return fail("an alive counter needs a timeout other than \"never\"");
  return {};
}

/// Such as "1,200.5" or "1 200", also with the no-break spaces of spreadsheets.
bool looks_like_grouped_number(std::string_view word) {
  take_prefix(word, "-");
  return !word.empty() && is_digit(word.front()) && is_digit(word.back()) &&
         word.find_first_not_of("0123456789.,' \u00A0\u202F") == std::string_view::npos;
}

Result<SourceWiring> load_source(const SourceConfig& config) {
  SL_TRY(check_keys(config));
  SourceWiring source{config};
  if (!config.replay.empty()) {
    SL_TRY_ASSIGN(Lines lines, Lines::open(config.replay));
    SL_TRY_ASSIGN(const std::string_view first, lines.next());
    if (first.empty()) return fail("{}: the file is empty", config.replay);
    if (looks_like_log_line(first)) {
      SL_TRY(check_log(config, kLinesCheckedAtLoad));
    } else {
      SL_TRY(lines.rewind());
      SL_TRY_ASSIGN(source.csv, survey_csv(std::move(lines)));
    }
  }
  if (config.dbc.empty() && source.csv) return source;
  if (config.dbc.empty()) return fail("a bus or a candump log needs a `dbc`");
  SL_TRY_ASSIGN(Database database, load_dbc(config.dbc));
  source.database = std::make_shared<const Database>(std::move(database));
  return source;
}

/// Adds one signal to a Wiring whose sources are loaded.
class SignalLoader {
 public:
  SignalLoader(const SignalConfig& config, Wiring& wiring)
      : config_(config),
        wiring_(wiring),
        info_{.name = config.name},
        intake_{.timeout = config.timeout, .set_by_app = config.set_by_app} {}

  Result<> load() {
    SL_TRY(check_keys(config_));
    if (wiring_.catalogue.find(config_.name)) return fail("it is defined twice");
    if (wiring_.catalogue.size() == kMaxSignals)
      return fail("more than the limit of {} signals", kMaxSignals);
    SL_TRY(find_source());
    info_.unit = vss_unit(config_.name);
    SL_TRY(config_.from.empty() ? wire_to_text() : wire_to_frames());
    SL_TRY(check_words());
    wiring_.catalogue.add(std::move(info_));
    wiring_.intakes.push_back(std::move(intake_));
    return {};
  }

 private:
  Result<> find_source() {
    if (config_.source.empty()) return {};
    std::vector<std::string> names;
    for (const SourceWiring& source : wiring_.sources) {
      const std::string& name = source.config.name.empty() ? source.config.can : source.config.name;
      if (name == config_.source) intake_.source = &source - wiring_.sources.data();
      if (!name.empty()) names.push_back(name);
    }
    if (intake_.source) return {};
    return fail("no source has the name '{}'{}", config_.source,
                nearest_name_hint(config_.source, names));
  }

  bool may_feed(const SourceWiring& source) const {
    return !intake_.source || &source == &wiring_.sources[*intake_.source];
  }

  const CsvSignal* find_in_csv(const SourceWiring& source) const {
    if (!source.csv || !may_feed(source) || config_.set_by_app) return nullptr;
    const auto found = source.csv->signals.find(config_.name);
    return found == source.csv->signals.end() ? nullptr : &found->second;
  }

  /// The first unit that is known becomes the signal's own.
  Result<Scaling> scaling_from(std::string_view source_unit) {
    const std::string_view unit = config_.unit.empty() ? source_unit : config_.unit;
    Scaling scaling{{config_.scale, config_.offset}};
    if (means_no_unit(unit)) return scaling;
    if (info_.unit.empty()) info_.unit = unit;
    const Result<Conversion> conversion = find_conversion(unit, info_.unit);
    if (!conversion)
      return fail(
          "it is fed in '{}', but its own unit is '{}': {}. Use another name, or set "
          "`unit` and `scale`",
          unit, info_.unit, conversion.error().message);
    scaling.to_own_unit = *conversion;
    return scaling;
  }

  Result<> wire_to_frames() {
    std::vector<const SourceWiring*> searched;
    bool found = false;
    for (SourceWiring& source : wiring_.sources) {
      if (!source.database || !may_feed(source)) continue;
      searched.push_back(&source);
      SL_TRY_ASSIGN(std::optional<Route> route, find_route(config_, source));
      if (!route) continue;
      route->target = static_cast<SignalId>(wiring_.catalogue.size());
      SL_TRY_ASSIGN(route->scaling, scaling_from(route->signal->unit));
      if (!std::exchange(found, true)) take_labels(*route);
      if (!source.config.can.empty() && !config_.allow_set) intake_.locked_by = source.config.can;
      source.routes.push_back(std::move(*route));
    }
    if (!found) return no_route(config_.from, searched);
    // `unit` and `scale` describe the frames. A CSV may give the same signal in another unit.
    SL_TRY_ASSIGN(const std::string unit, unit_in_csv());
    if (means_no_unit(unit) || info_.unit.empty()) return {};
    SL_TRY_ASSIGN(intake_.scaling.to_own_unit, find_conversion(unit, info_.unit));
    return {};
  }

  void take_labels(const Route& route) {
    info_.labels = config_.labels.empty() ? route.signal->labels : config_.labels;
    for (Label& label : info_.labels) {
      const double raw = raw_as_written(route.signal->field, label.value);
      label.value = route.scaling(physical_value(*route.signal, raw));
      if (std::count(route.unavailable.begin(), route.unavailable.end(), raw) != 0) {
        intake_.unavailable_texts.push_back(label.text);
      }
    }
  }

  Result<std::string> unit_in_csv() const {
    std::string unit;
    for (const SourceWiring& source : wiring_.sources) {
      const CsvSignal* column = find_in_csv(source);
      if (column == nullptr || column->unit.empty()) continue;
      if (!unit.empty() && unit != column->unit) return fail("its CSV files differ in its unit");
      unit = column->unit;
    }
    return unit;
  }

  Result<> wire_to_text() {
    SL_TRY_ASSIGN(const std::string unit, unit_in_csv());
    SL_TRY_ASSIGN(intake_.scaling, scaling_from(unit));
    SL_TRY_ASSIGN(intake_.unavailable_numbers, unavailable_values(config_, config_.labels));
    for (const Label& label : config_.labels) {
      info_.labels.push_back({intake_.scaling(label.value), label.text});
      if (std::count(intake_.unavailable_numbers.begin(), intake_.unavailable_numbers.end(),
                     label.value) != 0)
        intake_.unavailable_texts.push_back(label.text);
    }
    if (config_.not_available)
      for (const auto& listed : *config_.not_available)
        if (const auto* text = std::get_if<std::string>(&listed))
          intake_.unavailable_texts.push_back(*text);
    if (config_.type == ValueType::Text) info_.type = ValueType::Text;
    return {};
  }

  /// A word in a CSV that is no label makes the signal a text, unless it has to be a number.
  Result<> check_words() {
    const bool numeric =
        config_.type || !config_.from.empty() || !info_.unit.empty() || !info_.labels.empty();
    const std::vector<std::string>& unavailable = intake_.unavailable_texts;
    for (const SourceWiring& source : wiring_.sources) {
      const CsvSignal* column = find_in_csv(source);
      if (column == nullptr) continue;
      for (const auto& [word, line] : column->words) {
        if (config_.type == ValueType::Text) return {};
        const Result<double> value = info_.value_of(word);
        if (value || std::count(unavailable.begin(), unavailable.end(), word) != 0) continue;
        if (looks_like_grouped_number(word))
          return fail(
              "{}:{}: {} is no plain number; write it without thousands separators and with a "
              "decimal point, or set type = \"text\"",
              source.config.replay, line, excerpt(word));
        if (numeric) return fail("{}:{}: {}", source.config.replay, line, value.error().message);
        info_.type = ValueType::Text;
        info_.why_text = fmt::format("{}:{} has {}", source.config.replay, line, excerpt(word));
      }
    }
    return {};
  }

  const SignalConfig& config_;
  Wiring& wiring_;
  SignalInfo info_;
  Intake intake_;
};

void add_error(std::string& errors, std::string_view place, std::string_view message) {
  errors += fmt::format("{}{}{}{}", errors.empty() ? "" : "\n", place, place.empty() ? "" : ": ",
                        message);
}

}  // namespace

Result<SignalPlan> SignalPlan::load(const SignalsConfig& config) {
  auto wiring = std::make_shared<Wiring>();
  std::string errors;
  for (const SourceConfig& entry : config.sources) {
    if (Result<SourceWiring> source = load_source(entry)) {
      wiring->sources.push_back(std::move(*source));
    } else {
      add_error(errors, entry.place, source.error().message);
    }
  }
  if (!errors.empty()) return Failure(Error{errors});

  const auto load_signal = [&](const SignalConfig& entry) {
    if (const Result<> loaded = SignalLoader(entry, *wiring).load(); !loaded)
      add_error(errors, entry.place,
                fmt::format("signal '{}': {}", entry.name, loaded.error().message));
  };
  for (const SignalConfig& entry : config.signals) load_signal(entry);
  if (!errors.empty()) return Failure(Error{errors});
  for (const SourceWiring& source : wiring->sources) {
    if (!source.csv) continue;
    for (const auto& [name, column] : source.csv->signals)
      if (!wiring->catalogue.find(name)) load_signal({.place = source.config.place, .name = name});
  }
  if (!errors.empty()) return Failure(Error{errors});
  SignalPlan plan;
  plan.wiring_ = std::move(wiring);
  return plan;
}

Result<> SignalPlan::check_logs() const {
  for (const SourceWiring& source : wiring_->sources)
    if (!source.config.replay.empty() && !source.csv) SL_TRY(check_log(source.config, SIZE_MAX));
  return {};
}

const Catalogue& SignalPlan::catalogue() const {
  return wiring_->catalogue;
}

}  // namespace steadylight::signals
