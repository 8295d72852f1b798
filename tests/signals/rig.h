#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <stdexcept>

#include "signals/reader.h"
#include "signals/table/view.h"
#include "support/paths.h"

namespace steadylight::signals {

template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

template <typename T>
testing::AssertionResult fails_with(const Result<T>& result, std::string_view cause) {
  if (result) return testing::AssertionFailure() << "it succeeded";
  if (result.error().message.find(cause) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << result.error().message;
}

inline Instant at_second(double seconds) {
  return Instant(from_seconds(seconds));
}

/// A reader and a view of every signal, on the virtual clock.
struct Rig {
  explicit Rig(const SignalsConfig& config)
      : plan(must(SignalPlan::load(config))),
        table(must(SignalTable::create(plan, Timing::Virtual))),
        reader(must(SignalReader::open(table, {}))),
        view(must(SignalView::open(table, Viewer::Renderer, plan.catalogue().ids()))) {}

  /// The number, the label or text, or "none".
  std::string at(double seconds, std::string_view name) {
    reader.step(at_second(seconds));
    view.update(at_second(seconds));
    const Value& value = view[must(plan.catalogue().require(name))];
    if (!value.has_data) return "none";
    return value.text.empty() ? fmt::format("{:g}", value.number) : std::string(value.text);
  }

  SignalPlan plan;
  SignalTable table;
  SignalReader reader;
  SignalView view;
};

class WithFiles : public testing::Test {
 protected:
  SourceConfig csv(std::string_view rows) { return {.replay = folder.write("drive.csv", rows)}; }
  SourceConfig log(std::string_view dbc, std::string_view lines) {
    return {.replay = folder.write("drive.log", lines), .dbc = folder.write("car.dbc", dbc)};
  }

  test::ScratchFolder folder;
};

}  // namespace steadylight::signals
