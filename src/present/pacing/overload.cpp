#include "steadylight/present/overload.h"

namespace steadylight::present {
namespace {

constexpr int kStreakLimit = 3;
constexpr int kMaxExtraRepeats = 2;
constexpr std::chrono::seconds kStepBackAfter(5);

}  // namespace

bool Overload::note_glitch() {
  if (++streak_ < kStreakLimit) return false;
  streak_ = 0;
  fitting_since_.reset();
  if (extra_repeats_ == kMaxExtraRepeats) return false;
  ++extra_repeats_;
  return true;
}

void Overload::note_frame(bool fits, Instant time) {
  if (!fits || extra_repeats_ == 0) {
    fitting_since_.reset();
  } else if (!fitting_since_) {
    fitting_since_ = time;
  } else if (time - *fitting_since_ >= kStepBackAfter) {
    --extra_repeats_;
    fitting_since_.reset();
  }
}

}  // namespace steadylight::present
