#include "guard/display/output_loop.h"

namespace steadylight::guard {

Result<std::unique_ptr<present::Output>> OutputLoop::open_output(
    const OutputLoopSettings& settings, std::span<const PictureSize> contents) {
  present::OutputSettings wanted = settings.output;
  for (std::size_t index = 0; index < contents.size(); ++index) {
    present::DisplaySettings& display = wanted.displays[index];
    display.width = contents[index].width;
    display.height = contents[index].height;
    if (swaps_sides(settings.screens[index].rotation)) std::swap(display.width, display.height);
  }
  return present::open_output(wanted);
}

Result<std::unique_ptr<OutputLoop>> OutputLoop::create(std::unique_ptr<present::Output> output,
                                                       OutputLoopSettings settings, Instant origin,
                                                       OnFlip on_flip) {
  auto loop = std::make_unique<OutputLoop>();
  loop->output_ = std::move(output);
  for (const ScreenSettings& screen : settings.screens) {
    SL_TRY_ASSIGN(auto feed, ScreenFeed::create(*loop->output_, loop->feeds_.size(), screen));
    loop->feeds_.push_back(std::move(feed));
  }
  settings.frame_log.origin = origin;
  settings.frame_log.output = loop->output_->kind();
  if (!settings.frame_log.path.empty()) {
    SL_TRY_ASSIGN(loop->log_, present::FrameLog::create(settings.frame_log));
  }
  loop->on_flip_ = std::move(on_flip);
  loop->waiting_since_.fill(Instant::max());
  return loop;
}

Result<> OutputLoop::take_flip(std::size_t display, const Flip& flip) {
  waiting_since_[display] = Instant::max();
  if (log_) SL_TRY(log_->complete(display, flip.report));
  if (display == 0 && !first_shown_) first_shown_ = flip.report.time;
  return on_flip_(display, flip);
}

void OutputLoop::take_event(const present::OutputEvent& event) {
  using enum present::OutputEvent::Kind;
  closed_ |= event.kind == Closed;
  changed_ |= event.kind == Changed;
  if (event.kind == Changed || event.kind == Hidden) {
    return feeds_[event.display].send(Visibility{event.kind == Changed});
  }
  if (event.kind != KeyDown) return;
  guard::KeyDown key;
  event.key.copy(key.name.data(), key.name.size() - 1);
  feeds_[0].send(key);  // The first renderer has the app's logic.
}

Result<> OutputLoop::collect() {
  stalled_since_ = Instant::max();
  for (std::size_t display = 0; display < feeds_.size(); ++display) {
    while (const auto flip = feeds_[display].next_flip()) SL_TRY(take_flip(display, *flip));
    Instant& since = waiting_since_[display];
    since =
        feeds_[display].chain().waiting() > 0 ? std::min(since, output_->now()) : Instant::max();
    stalled_since_ = std::min(stalled_since_, since);
  }
  while (const auto event = output_->next_event()) take_event(*event);
  return {};
}

Result<> OutputLoop::finish() {
  return log_ ? log_->finish() : Result<>();
}

}  // namespace steadylight::guard
