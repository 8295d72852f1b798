#include "guard/display/screen_feed.h"

#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "base/log.h"
#include "present/chain/blit.h"

namespace steadylight::guard {

Result<ScreenFeed> ScreenFeed::create(present::Output& output, std::size_t index,
                                      const ScreenSettings& settings) {
  const auto model = settings.rotation == present::Rotation::None ? present::SwapModel::Flip
                                                                  : present::SwapModel::Copy;
  SL_TRY_ASSIGN(auto chain,
                present::SwapChain::create(output.display(index),
                                           {.model = model, .rotation = settings.rotation}));
  ScreenFeed feed(output, index, std::move(chain));
  feed.rotation_ = settings.rotation;
  feed.may_tile_ = settings.may_tile && !settings.overlay;
  if (settings.overlay) feed.overlay_ = std::make_unique<present::Overlay>();
  return feed;
}

PictureSize ScreenFeed::size() const {
  const present::Mode& mode = display().mode();
  return swaps_sides(rotation_) ? PictureSize{mode.height, mode.width}
                                : PictureSize{mode.width, mode.height};
}

Duration ScreenFeed::patience() const {
  constexpr Duration kLeast = std::chrono::milliseconds(110);
  return std::max(kLeast, display().mode().rate.span(3));
}

void ScreenFeed::attach(const LinkToRenderer& link) {
  link_ = &link;
  if (!display().visible()) send(Visibility{false});
}

void ScreenFeed::detach(bool may_still_draw) {
  if (lent_ && may_still_draw) chain_.discard(std::exchange(lent_, std::nullopt)->index);
  take_back();
  chain_.forget_contents();
  link_ = nullptr;
  report_.reset();
  all_damaged_ = true;
}

void ScreenFeed::send(const ToRenderer& message, std::span<const int> fds) const {
  if (link_ != nullptr) std::ignore = link_->send(message, fds);
}

Result<> ScreenFeed::offer() {
  if (link_ == nullptr || lent_since_ || chain_.waiting() > 0) return {};
  return lend(display().clock(), {});
}

Result<> ScreenFeed::ask(const present::RefreshClock& clock, std::int64_t refresh) {
  heeds_targets_ = output_.kind() == present::OutputKind::Virtual;
  return lend(clock, refresh);
}

void ScreenFeed::fill_from_display(present::BackBuffer& buffer) const {
  if (all_damaged_ || !report_ || report_->dropped) return;
  if (overlay_ || rotation_ != present::Rotation::None) return;
  const std::optional<present::BackBuffer> shown = chain_.shown();
  if (!shown || shown->tiled || shown->shape != buffer.shape) return;
  present::blit(shown->pixels, present::Rotation::None, buffer.pixels,
                {0, 0, buffer.shape.width, buffer.shape.height});
  buffer.age = 1;
}

Result<> ScreenFeed::lend(const present::RefreshClock& clock, std::optional<std::int64_t> refresh) {
  offered_clock_ = clock;
  const bool is_new = !lent_;
  if (is_new) {
    SL_TRY_ASSIGN(lent_,
                  chain_.acquire(may_tile_ ? present::Layouts::Any : present::Layouts::Linear));
    if (overlay_) overlay_->erase(*lent_);
  }
  const bool is_blank = is_new && lent_->age == 0 && !lent_->tiled;
  if (is_blank && draws_slowly_ && !refresh) fill_from_display(*lent_);
  lent_since_ = output_.now();
  BufferOffer offer{
      lent_->index, lent_->age, lent_->shape, clock, std::exchange(report_, std::nullopt),
      presented_,   refresh,    lent_->tiled};
  const std::span<const std::uint64_t> modifiers = chain_.modifiers();
  if (may_tile_)
    std::copy_n(modifiers.begin(), std::min(modifiers.size(), offer.modifiers.size()),
                offer.modifiers.begin());
  send(offer, std::span(&lent_->fd, is_blank ? 1 : 0));
  return {};
}

bool ScreenFeed::take_tiled_buffer(const Tiling& tiling, std::span<OwnedFd> fds) {
  const Result<> taken = may_tile_ && lent_ && !fds.empty()
                             ? chain_.substitute(lent_->index, std::move(fds[0]), tiling)
                             : fail("a tiled buffer came unasked");
  if (taken) {
    *lent_ = {.index = lent_->index, .age = lent_->age, .shape = lent_->shape, .tiled = true};
    return true;
  }
  log_info("{}; the screen's buffers stay linear", taken.error().message);
  may_tile_ = false;
  take_back();
  chain_.forget_contents();
  all_damaged_ = true;
  ask_for_redraw();
  return false;
}

void ScreenFeed::take_back() {
  if (lent_) chain_.release(lent_->index);
  lent_.reset();
  lent_since_.reset();
}

Result<present::PresentId> ScreenFeed::submit(const present::Present& request,
                                              const present::FrameWork& work,
                                              present::FrameLog* log) {
  // The virtual clock reaches a frame's time only after the present.
  const Instant entered = std::max(output_.now(), work.drawn);
  SL_TRY_ASSIGN(const auto id, chain_.present(request));
  presented_ = std::max(output_.now(), entered);
  if (log != nullptr) log->add({index_, *id, entered, presented_}, request, work);
  return *id;
}

Result<> ScreenFeed::present(const FrameDone& frame, present::FrameLog* log) {
  if (!frame.drawn || !lent_) return {};
  draws_slowly_ |= frame.work.drawn - frame.work.started > patience() / 2;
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
  const bool is_first = std::exchange(all_damaged_, false);
  if (is_first) request.damage = {};
  if (overlay_) overlay_->paint(*lent_, std::exchange(request.damage, {}));
  lent_.reset();
  lent_since_.reset();
  SL_TRY_ASSIGN(frame_id_, submit(request, work, log));
  drawn_by_ = work.process_id;
  work_ = std::accumulate(frame.work.stages.begin(), frame.work.stages.end(), Duration());
  target_ = heeds_targets_ && !is_first ? *work.target : INT64_MAX;
  return {};
}

std::optional<present::BackBuffer> ScreenFeed::withhold() {
  // The chain's ages count presents, and the renderer's count its frames.
  chain_.forget_contents();
  all_damaged_ = true;
  draws_slowly_ = true;
  lent_since_.reset();
  if (lent_ && PictureSize{lent_->shape.width, lent_->shape.height} != size()) take_back();
  if (lent_) lent_->age = 1;
  return lent_;
}

Result<> ScreenFeed::present_own(const present::BackBuffer& buffer, Instant started,
                                 present::FrameLog* log) {
  const present::FrameWork work{
      .process_id = getpid(),
      .started = started,
      .drawn = std::max(started, output_.now()),
      .damaged_pixels = std::int64_t{buffer.shape.width} * buffer.shape.height};
  SL_TRY(submit({.buffer = buffer.index}, work, log));
  chain_.forget_contents();
  all_damaged_ = true;
  return {};
}

std::optional<Flip> ScreenFeed::next_flip() {
  const std::optional<present::PresentReport> report = chain_.next_report();
  if (!report) return {};
  if (report->id != frame_id_) return Flip{*report};
  report_ = report;
  const bool late = report->refresh > target_;
  if (overlay_) overlay_->note_frame(work_, display().mode().rate.span(1), late);
  return Flip{*report, drawn_by_, late};
}

}  // namespace steadylight::guard
