#include "guard/warden/safe_screens.h"

#include <algorithm>

#include "base/log.h"

namespace steadylight::guard {

bool SafeScreens::is_any_up() const {
  return std::ranges::any_of(screens_, [](const auto& screen) { return screen.has_value(); });
}

void SafeScreens::raise(std::size_t display) {
  if (!is_up(display)) screens_[display] = Screen{};
  source_.prepare();
}

void SafeScreens::lower(std::size_t display) {
  inputs_changed_ |= is_up(display);
  screens_[display].reset();
}

void SafeScreens::refresh() {
  inputs_changed_ = true;
  for (std::optional<Screen>& screen : screens_) {
    if (screen) screen->needs_paint = true;
  }
}

Result<SafePainter> SafeScreens::make_painter(std::size_t display) const {
  SL_TRY_ASSIGN(SafeDisplay screen, source_.read(display));
  const auto& lamps = workload_.lamps[display];
  return SafePainter::create(std::move(screen), workload_.table.plan().catalogue(),
                             lamps ? &lamps->board : nullptr);
}

void SafeScreens::take_painter(std::size_t display) {
  Screen& screen = *screens_[display];
  if (source_.state() != SafeScreenState::Ready || std::exchange(screen.asked_for_painter, true))
    return;
  auto painter = make_painter(display);
  if (!painter) return log_error("{}", painter.error().message);
  screen.painter = std::move(*painter);
  screen.needs_paint = inputs_changed_ = true;
}

Result<> SafeScreens::follow_inputs() {
  std::vector<signals::SignalId> inputs;
  for (const std::optional<Screen>& screen : screens_) {
    if (screen && screen->painter)
      std::ranges::copy(screen->painter->inputs(), std::back_inserter(inputs));
  }
  // With no inputs, this tells the reader that nobody listens.
  SL_TRY_ASSIGN(view_,
                signals::SignalView::open(workload_.table, signals::Viewer::Supervisor, inputs));
  if (!is_any_up()) view_.reset();
  return {};
}

Result<> SafeScreens::paint(std::size_t display, Instant now) {
  Screen& screen = *screens_[display];
  ScreenFeed& feed = loop_.feeds()[display];
  if (screen.painter) screen.needs_paint |= screen.painter->update(view_->values(), now);
  if (!screen.needs_paint || feed.chain().waiting() > 0) return {};
  screen.needs_paint = false;
  SL_TRY_ASSIGN(const present::BackBuffer buffer, feed.acquire_own());
  if (screen.painter) {
    screen.painter->paint(buffer.pixels);
  } else {
    paint_fault_picture(buffer.pixels);
  }
  return feed.present_own(buffer, now, loop_.log());
}

Result<> SafeScreens::tend(PollSet& polls) {
  context_.board.note_safe_screen(is_any_up() ? SafeScreenState::Shown : source_.state());
  // On the virtual clock there is time to wait for it, and runs must repeat.
  if (context_.lockstep() && source_.state() == SafeScreenState::Preparing) return {};
  for (std::size_t display = 0; display < screens_.size(); ++display) {
    if (is_up(display)) take_painter(display);
  }
  if (std::exchange(inputs_changed_, false)) SL_TRY(follow_inputs());
  if (!is_any_up()) return {};
  const Instant now = context_.now();
  if (view_) {
    view_->update(now);
    polls.add(view_->wake_fd());
  }
  for (std::size_t display = 0; display < screens_.size(); ++display) {
    if (!is_up(display)) continue;
    SL_TRY(paint(display, now));
    if (const auto& painter = screens_[display]->painter) polls.wake_by(painter->next_change());
  }
  return {};
}

}  // namespace steadylight::guard
