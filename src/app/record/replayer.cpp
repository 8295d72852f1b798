#include "app/record/replayer.h"

#include <algorithm>

#include "app/engine.h"
#include "app/record/app_files.h"
#include "base/log.h"
#include "signals/table/feed.h"

namespace steadylight::app {
namespace {

/// Stands in for the signal reader: the engine finds in its table just what it found then.
class StintReplayer final : public Witness {
 public:
  StintReplayer(const signals::SignalTable& table, Engine& engine, const TakeFrame& take)
      : table_(table), engine_(engine), take_(take) {
    engine.be_witnessed_by(this);
  }

  /// False if the taker has ended the replay.
  Result<bool> play(const Stint& stint) {
    SL_TRY(start_from(stint.start));
    for (const RecordedPass& pass : stint.passes) {
      // A frame can have several passes.
      if (pass.shown > shown_) {
        SL_TRY_ASSIGN(const bool goes_on, hand_over_frame());
        if (!goes_on) return false;
      }
      SL_TRY(repeat(pass));
    }
    return hand_over_frame();
  }

  void before_reading() override {
    if (!readings_.empty() && readings_.front().round == round_) write_next_reading();
    ++round_;
  }

 private:
  void write(std::span<const RecordedSignal> signals) {
    signals::SharedTable& shared = table_.shared();
    for (const RecordedSignal& signal : signals) {
      signals::Value value;
      if (signal.number) value = signals::Value::of(*signal.number);
      if (signal.text) value = signals::Value::of_text(*signal.text);
      const signals::ValueType type = table_.plan().catalogue()[signal.id].type;
      shared.mark(signal.id, shared.write(signal.id, {signals::storable(value, type), shown_}));
    }
  }

  void write_next_reading() {
    write(readings_.front().signals);
    readings_ = readings_.subspan(1);
  }

  Result<> start_from(const Snapshot& start) {
    write(start.signals);
    if (!engine_.restore_state(start.state))
      return fail("its state does not fit this app; was it made by another program?");
    if (!start.settled)
      log_warning("the record starts in a transition, so frames differ until that has ended");
    return repeat({.read = start.shown, .shown = start.shown, .size = start.size});
  }

  Result<> repeat(const RecordedPass& pass) {
    shown_ = std::max(shown_, pass.shown);
    readings_ = pass.readings;
    round_ = 0;
    if (pass.size) {
      size_ = *pass.size;
      engine_.fit(size_[0], size_[1]);
    }
    for (const Action& action : pass.actions) engine_.post(action);
    SL_TRY(engine_.pass(pass.read, pass.shown, patch_));
    engine_.take_effects();
    // Some are left only if a reducer in C++, whose state is not recorded, went another way.
    while (!readings_.empty()) write_next_reading();
    return {};
  }

  Result<bool> hand_over_frame() {
    return take_({shown_, size_, std::exchange(begins_, false), patch_});
  }

  const signals::SignalTable& table_;
  Engine& engine_;
  const TakeFrame& take_;
  displaylist::Patch patch_;
  Instant shown_;
  std::array<int, 2> size_{};
  bool begins_ = true;
  std::span<const RecordedPass::Reading> readings_;
  std::uint32_t round_ = 0;
};

}  // namespace

Result<> replay_frames(const FaultRecord& record, const AppSpec& app, const Definition& definition,
                       const TakeFrame& take) {
  const RecordHeader& header = record.header;
  SL_TRY(AppFiles(app).check_against(header.files));
  SL_TRY_ASSIGN(const auto plan, signals::SignalPlan::load(app.signals));
  if (!std::ranges::equal(plan.catalogue().all(), header.signal_names, {},
                          &signals::SignalInfo::name)) {
    return fail("{} has other signals than the app that was running", app.path);
  }
  if (header.program_version != program_version()) {
    log_warning("version {} made the record, and version {} may draw it differently",
                header.program_version, program_version());
  }
  if (record.stints.empty()) return fail("the fault came before the first frame");
  for (const Stint& stint : record.stints) {
    SL_TRY_ASSIGN(const auto table, signals::SignalTable::create(plan, signals::Timing::Virtual));
    SL_TRY_ASSIGN(const auto engine, Engine::load(app, definition, table));
    SL_TRY_ASSIGN(const bool goes_on, StintReplayer(table, *engine, take).play(stint));
    if (!goes_on) break;
  }
  return {};
}

}  // namespace steadylight::app
