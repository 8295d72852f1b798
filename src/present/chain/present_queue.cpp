#include "present/chain/present_queue.h"

#include <algorithm>

namespace steadylight::present {

PresentQueue::PresentQueue(Screen& screen, int length) : screen_(screen) {
  entries_.reserve(length);
}

Result<PresentId> PresentQueue::push(Entry entry, bool replace) {
  entry.id = ++last_id_;
  if (replace && can_replace()) {
    replace_newest(entry);
  } else {
    if (replace) entry.interval = 1;
    entries_.push_back(std::move(entry));
  }
  if (!screen_.in_flight()) SL_TRY(on_idle());
  screen_.loop().set_timer();
  return last_id_;
}

void PresentQueue::replace_newest(Entry& entry) {
  Entry& slot = entries_.back();
  PresentReport report = report_at(screen_.next_refresh() - 1, true);
  report.id = std::exchange(slot.id, entry.id);
  record(report);
  // A repeat means "the picture before me", so it keeps the picture of the present it replaces.
  if (!entry.picture.framebuffer && !entry.void_frame) return;
  entry.picture.damage.add(slot.picture.damage);
  slot.picture = std::move(entry.picture);
  slot.fence = std::move(entry.fence);
  slot.void_frame = entry.void_frame;
}

Result<> PresentQueue::on_idle() {
  while (!entries_.empty()) {
    Entry& head = entries_.front();
    const std::int64_t next = screen_.next_refresh();
    const std::int64_t due =
        std::max({next, head.not_before, last_refresh_ ? *last_refresh_ + head.interval : 0});
    FramebufferRef& framebuffer = head.picture.framebuffer;
    if (framebuffer && !screen_.fits(*framebuffer)) {
      framebuffer.reset();
      head.void_frame = true;
    }
    if (!framebuffer) {
      if (!head.repeat_at) head.repeat_at = due;
      if (next <= *head.repeat_at) {
        screen_.wake_after(*head.repeat_at);
        return {};
      }
      lost_damage_ |= head.void_frame;
      on_flip(report_at(*head.repeat_at, head.void_frame || !screen_.visible()));
      continue;
    }
    if (next < due) {
      screen_.wake_after(due - 1);
      return {};
    }
    if (std::exchange(lost_damage_, false)) {
      head.picture.damage = Damage::within(framebuffer->shape.width, framebuffer->shape.height);
    }
    head.committed = true;
    auto committed =
        screen_.commit(std::move(framebuffer), head.picture.damage, std::move(head.fence));
    if (!committed) on_flip(report_at(next - 1, true));
    return committed;
  }
  return {};
}

void PresentQueue::on_flip(PresentReport report) {
  report.id = entries_.front().id;
  entries_.erase(entries_.begin());
  last_refresh_ = report.refresh;
  if (!report.dropped) {
    last_shown_ = report;
    last_shown_sequence_ = screen_.sequence();
  }
  record(report);
}

PresentReport PresentQueue::report_at(std::int64_t refresh, bool dropped) const {
  return {.dropped = dropped,
          .estimated = screen_.estimated(),
          .refresh = refresh,
          .time = screen_.clock().time_of(refresh)};
}

void PresentQueue::record(const PresentReport& report) {
  if (reports_written_ - reports_read_ == reports_.size()) ++reports_read_;
  reports_[reports_written_++ % reports_.size()] = report;
}

std::optional<PresentReport> PresentQueue::next_report() {
  if (reports_read_ == reports_written_) return {};
  return reports_[reports_read_++ % reports_.size()];
}

std::optional<PresentReport> PresentQueue::last_shown() const {
  return last_shown_sequence_ == screen_.sequence() ? last_shown_ : std::nullopt;
}

}  // namespace steadylight::present
