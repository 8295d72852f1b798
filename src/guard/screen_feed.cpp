#include "guard/screen_feed.h"

#include <algorithm>
#include <numeric>

namespace steadylight::guard {

Result<ScreenFeed> ScreenFeed::create(present::Output& output, std::size_t index,
                                      const ScreenSettings& settings) {
  const auto model = settings.rotation == present::Rotation::None ? present::SwapModel::Flip
                                                                  : present::SwapModel::Copy;
  SL_TRY_ASSIGN(auto chain,
                present::SwapChain::create(output.display(index),
                                           {.model = model, .rotation = settings.rotation}));
  ScreenFeed feed(output, index, std::move(chain));
  if (settings.overlay) feed.overlay_ = std::make_unique<present::Overlay>();
  return feed;
}

Result<> ScreenFeed::attach(const LinkToRenderer& link) {
  link_ = &link;
  take_back();
  chain_.forget_contents();
  return display().visible() ? Result<>() : send(Visibility{false});
}

Result<> ScreenFeed::send(const ToRenderer& message, std::span<const int> fds) const {
  SL_TRY_ASSIGN(const Transfer sent, link_->send(message, fds));
  if (sent == Transfer::WouldBlock) return fail("the renderer takes no more messages");
  return {};
}

Result<> ScreenFeed::offer() {
  return lent_ || chain_.waiting() > 0 ? Result<>() : lend(display().clock(), {});
}

Result<> ScreenFeed::ask(const present::RefreshClock& clock, std::int64_t refresh) {
  heeds_targets_ = output_.kind() == present::OutputKind::Virtual;
  return lend(clock, refresh);
}

Result<> ScreenFeed::lend(const present::RefreshClock& clock, std::optional<std::int64_t> refresh) {
  offered_clock_ = clock;
  const bool is_new = !lent_;
  if (is_new) {
    SL_TRY_ASSIGN(lent_, chain_.acquire());
    if (overlay_) overlay_->erase(*lent_);
  }
  return send(BufferOffer{lent_->index, lent_->age, lent_->shape, clock,
                          std::exchange(report_, std::nullopt), presented_, refresh},
              std::span(&lent_->fd, is_new && lent_->age == 0 ? 1 : 0));
}

void ScreenFeed::take_back() {
  if (lent_) chain_.release(lent_->index);
  lent_.reset();
}

Result<> ScreenFeed::present(const FrameDone& frame, present::FrameLog* log) {
  if (!frame.drawn || !lent_) return {};
  // An idle renderer's clock may be hours old, and a panel never has quite the rate of its mode. So
  // the target is the refresh nearest to the time that the renderer meant.
  present::FrameWork work = frame.work;
  if (heeds_targets_) {
    const present::RefreshClock clock = display().clock();
    work.target =
        clock.refresh + clock.rate.ticks(offered_clock_.time_of(frame.target) - clock.time);
  }
  present::Present request{
      .buffer = lent_->index,
      .damage = std::span(frame.damage).first(std::min(frame.damage_count, frame.damage.size())),
      .not_before = heeds_targets_ ? *work.target : 0};
  if (overlay_) overlay_->paint(*lent_, std::exchange(request.damage, {}));
  lent_.reset();
  // The virtual clock reaches a frame's time only after the present.
  const Instant entered = std::max(output_.now(), frame.work.drawn);
  SL_TRY_ASSIGN(const auto id, chain_.present(request));
  presented_ = std::max(output_.now(), entered);
  work_ = std::accumulate(frame.work.stages.begin(), frame.work.stages.end(), Duration());
  target_ = heeds_targets_ ? *work.target : INT64_MAX;
  if (log != nullptr) log->add({index_, *id, entered, presented_}, request, work);
  return {};
}

std::optional<present::PresentReport> ScreenFeed::next_report() {
  const std::optional<present::PresentReport> report = chain_.next_report();
  if (!report) return {};
  report_ = report;
  if (overlay_)
    overlay_->note_frame(work_, display().mode().rate.span(1), report->refresh > target_);
  return report;
}

}  // namespace steadylight::guard
