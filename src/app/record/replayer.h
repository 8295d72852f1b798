#pragma once

#include <functional>

#include "app/record/fault_record.h"
#include "app/spec/app_spec.h"
#include "displaylist/patch.h"
#include "steadylight/app/definition.h"

namespace steadylight::app {

struct ReplayedFrame {
  /// When it was due, on the clock of the recorded run.
  Instant shown;
  std::array<int, 2> size{};
  /// A new renderer made it, so the patch has the whole display list.
  bool begins = false;
  /// The taker must empty it.
  displaylist::Patch& patch;
};

/// Gives false to end the replay.
using TakeFrame = std::function<Result<bool>(const ReplayedFrame&)>;

/// Feeds a record to engines of `app`, which is that of the record's display. Effects are dropped.
/// Fails if the app's files or signals are not those that were running.
Result<> replay_frames(const FaultRecord& record, const AppSpec& app, const Definition& definition,
                       const TakeFrame& take);

}  // namespace steadylight::app
