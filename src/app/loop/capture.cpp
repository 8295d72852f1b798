#include "app/loop/capture.h"

namespace steadylight::app {

Result<> Capture::record(const present::Display& display, Instant time) {
  Pixmap picture = display.screenshot();
  if (!animation_) {
    size_ = {picture.width, picture.height};
    SL_TRY_ASSIGN(animation_, assets::AnimationWriter::create(options_.record, size_[0], size_[1]));
  }
  // An animation has one size, so it pauses while the window has another.
  if (size_ != std::array{picture.width, picture.height}) return {};
  return animation_->add(picture.view(), time);
}

Result<> Capture::add(const present::Display& display, Instant time) {
  if (options_.record.empty()) return {};
  skipped_ = time < next_due_ ? std::optional(time) : std::nullopt;
  if (skipped_) return {};
  constexpr double kJitterShare = 0.05;
  next_due_ = time + from_seconds((1 - kJitterShare) / options_.record_rate);
  return record(display, time);
}

Result<> Capture::finish(const present::Display& display, Instant time) {
  if (skipped_) SL_TRY(record(display, *skipped_));
  if (animation_) SL_TRY(animation_->finish(time + display.mode().rate.span(1)));
  if (options_.screenshot.empty()) return {};
  Pixmap picture = display.screenshot();
  if (picture.pixels.empty()) return fail("{}: no frame was shown", options_.screenshot);
  return assets::write_png(options_.screenshot, picture.view(), assets::PngAlpha::Ignore);
}

}  // namespace steadylight::app
