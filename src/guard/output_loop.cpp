#include "guard/output_loop.h"

#include <algorithm>

namespace steadylight::guard {

Result<std::unique_ptr<OutputLoop>> OutputLoop::create(std::unique_ptr<present::Output> output,
                                                       OutputLoopSettings settings,
                                                       Instant origin) {
  SL_TRY_ASSIGN(auto chain, present::SwapChain::create(output->display(0)));
  settings.frame_log.origin = origin;
  settings.frame_log.output = output->kind();
  auto loop =
      std::make_unique<OutputLoop>(std::move(output), std::move(chain), std::move(settings));
  if (!loop->settings_.frame_log.path.empty()) {
    SL_TRY_ASSIGN(loop->log_, present::FrameLog::create(loop->settings_.frame_log));
  }
  return loop;
}

OutputLoop::OutputLoop(std::unique_ptr<present::Output> output, present::SwapChain chain,
                       OutputLoopSettings settings)
    : output_(std::move(output)),
      screen_{output_->display(0), std::move(chain)},
      settings_(std::move(settings)) {}

void OutputLoop::attach(const LinkToRenderer& link) {
  link_ = &link;
  if (screen_.lent) screen_.chain.release(screen_.lent->index);
  screen_.lent.reset();
  screen_.chain.forget_contents();
}

Result<> OutputLoop::offer(std::optional<std::int64_t> refresh) {
  if (!refresh && (screen_.lent || screen_.chain.waiting() > 0)) return {};
  const bool is_new = !screen_.lent;
  if (is_new) {
    SL_TRY_ASSIGN(screen_.lent, screen_.chain.acquire());
  }
  const present::BackBuffer& buffer = *screen_.lent;
  const BufferOffer message{buffer.index,
                            buffer.age,
                            buffer.shape,
                            screen_.display.clock(),
                            std::exchange(screen_.last_report, std::nullopt),
                            refresh};
  SL_TRY_ASSIGN(const Transfer sent,
                link_->send(message, std::span(&buffer.fd, is_new && buffer.age == 0 ? 1 : 0)));
  if (sent == Transfer::WouldBlock) return fail("the renderer takes no more messages");
  return {};
}

Result<> OutputLoop::present(const FrameDone& frame) {
  if (!frame.drawn || !screen_.lent) return {};
  const present::Present request{
      .buffer = screen_.lent->index,
      .damage = std::span(frame.damage).first(std::min(frame.damage_count, frame.damage.size())),
      .not_before = frame.target};
  screen_.lent.reset();
  const Instant entered = output_->now();
  SL_TRY_ASSIGN(const auto id, screen_.chain.present(request));
  if (log_) log_->add({0, *id, entered, output_->now()}, request, frame.work);
  return {};
}

Result<> OutputLoop::take_report(const present::PresentReport& report) {
  screen_.last_report = report;
  if (!first_shown_) first_shown_ = report.time;
  if (log_) SL_TRY(log_->complete(0, report));
  return report.dropped ? Result<>() : settings_.on_shown(screen_.display, report.time);
}

Result<> OutputLoop::take_event(const present::OutputEvent& event) {
  using enum present::OutputEvent::Kind;
  closed_ |= event.kind == Closed;
  if (event.kind == Changed) SL_TRY(link_->send(Redraw{}));
  if (event.kind == KeyDown) {
    guard::KeyDown key;
    event.key.copy(key.name.data(), key.name.size() - 1);
    SL_TRY(link_->send(key));
  }
  return {};
}

Result<> OutputLoop::collect() {
  while (const auto report = screen_.chain.next_report()) SL_TRY(take_report(*report));
  while (const auto event = output_->next_event()) SL_TRY(take_event(*event));
  return {};
}

Result<> OutputLoop::finish() {
  return log_ ? log_->finish() : Result<>();
}

}  // namespace steadylight::guard
