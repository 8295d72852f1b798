#include "guard/output_loop.h"

namespace steadylight::guard {

Result<std::unique_ptr<present::Output>> OutputLoop::open_output(const OutputLoopSettings& settings,
                                                                 std::span<const Ready> contents) {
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
                                                       OutputLoopSettings settings,
                                                       Instant origin) {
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
  loop->settings_ = std::move(settings);
  return loop;
}

Result<> OutputLoop::present(std::size_t display, const FrameDone& frame) {
  return feeds_[display].present(frame, log_ ? &*log_ : nullptr);
}

Result<> OutputLoop::take_report(std::size_t display, const present::PresentReport& report) {
  if (log_) SL_TRY(log_->complete(display, report));
  if (display != 0) return {};
  if (!first_shown_) first_shown_ = report.time;
  return report.dropped ? Result<>() : settings_.on_shown(output_->display(0), report.time);
}

Result<> OutputLoop::take_event(const present::OutputEvent& event) {
  using enum present::OutputEvent::Kind;
  closed_ |= event.kind == Closed;
  changed_ |= event.kind == Changed;
  if (event.kind == Changed || event.kind == Hidden) {
    return feeds_[event.display].send(Visibility{event.kind == Changed});
  }
  if (event.kind != KeyDown) return {};
  guard::KeyDown key;
  event.key.copy(key.name.data(), key.name.size() - 1);
  return feeds_[0].send(key);  // The first renderer has the app's logic.
}

Result<> OutputLoop::collect() {
  for (std::size_t display = 0; display < feeds_.size(); ++display) {
    while (const auto report = feeds_[display].next_report()) SL_TRY(take_report(display, *report));
  }
  while (const auto event = output_->next_event()) SL_TRY(take_event(*event));
  return {};
}

Result<> OutputLoop::finish() {
  return log_ ? log_->finish() : Result<>();
}

}  // namespace steadylight::guard
