#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "signals/reader.h"
#include "signals/table/view.h"
#include "support/expectations.h"
#include "support/paths.h"

namespace steadylight::signals {

using test::fails_with;
using test::must;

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
