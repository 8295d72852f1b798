#include "signals/table/view.h"

#include <sys/epoll.h>
#include <unistd.h>

#include <algorithm>

#include "signals/table/shared_table.h"

namespace steadylight::signals {

SignalView::SignalView(SignalTable table, Viewer viewer, std::span<const SignalId> watched)
    : table_(std::move(table)), viewer_(viewer), watched_(watched.begin(), watched.end()) {
  const Catalogue& catalogue = table_.plan().catalogue();
  std::sort(watched_.begin(), watched_.end());
  watched_.erase(std::unique(watched_.begin(), watched_.end()), watched_.end());
  marked_.reserve(catalogue.size());
  changed_.reserve(watched_.size());
  is_changed_.resize(catalogue.size());
  values_.resize(catalogue.size());
  arrivals_.resize(catalogue.size());
  texts_.resize(catalogue.size());
  for (const SignalId id : watched_)
    if (catalogue[id].type == ValueType::Text) texts_[index_of(id)].reserve(kMaxTextBytes);
}

Result<SignalView> SignalView::open(const SignalTable& table, Viewer viewer,
                                    std::span<const SignalId> watched) {
  SignalView view(table, viewer, watched);
  SharedTable& shared = table.shared();
  shared.watch(viewer, view.watched_);
  if (!shared.real_time()) return view;
  view.wake_.reset(epoll_create1(EPOLL_CLOEXEC));
  for (const int fd : {shared.doorbell_fd(viewer), shared.timer_fd(viewer)}) {
    epoll_event event{.events = EPOLLIN};
    if (!view.wake_ || epoll_ctl(view.wake_.get(), EPOLL_CTL_ADD, fd, &event) != 0)
      return fail_errno("cannot watch the signal table");
  }
  return view;
}

bool SignalView::quiet_wake_fd() const {
  const auto drain = [](int fd) {
    std::uint64_t count = 0;
    return read(fd, &count, sizeof count) > 0;
  };
  if (!wake_) return false;
  drain(table_.shared().doorbell_fd(viewer_));
  return drain(table_.shared().timer_fd(viewer_));
}

std::span<const SignalId> SignalView::update(Instant now) {
  for (const SignalId id : changed_) is_changed_[index_of(id)] = false;
  changed_.clear();
  marked_.clear();
  bool deadlines_moved = quiet_wake_fd() || now >= earliest_deadline_;
  table_.shared().take_changes(viewer_, marked_);
  for (const SignalId id : marked_) {
    if ((table_.shared().watchers(id) & bit_of(viewer_)) == 0) continue;
    const bool had_data = values_[index_of(id)].has_data;
    const Instant deadline = refresh(id, now);
    if (deadline < (had_data ? earliest_deadline_ : Instant::max())) deadlines_moved = true;
  }
  if (deadlines_moved) refresh_all(now);
  return changed_;
}

void SignalView::refresh_all(Instant now) {
  earliest_deadline_ = Instant::max();
  for (const SignalId id : watched_)
    earliest_deadline_ = std::min(earliest_deadline_, refresh(id, now));
  table_.shared().set_timer(viewer_, earliest_deadline_);
}

Instant SignalView::refresh(SignalId id, Instant now) {
  SharedTable& shared = table_.shared();
  TextBuffer text;
  Sample sample = shared.read(id, text);
  if (now >= sample.deadline) {
    // A write that came before the note will not be announced, so look again after it.
    shared.note_timed_out(id, viewer_);
    sample = shared.read(id, text);
    if (now >= sample.deadline) {
      sample = {.arrival = sample.deadline};
    } else {
      shared.withdraw_timed_out(id, viewer_);
    }
  }
  const std::size_t index = index_of(id);
  const SignalInfo& info = table_.plan().catalogue()[id];
  if (sample.value.has_data && info.type == ValueType::Number)
    sample.value.text = info.label_of(sample.value.number);
  arrivals_[index] = sample.arrival;
  if (sample.value == values_[index]) return sample.deadline;

  if (info.type == ValueType::Text) sample.value.text = texts_[index] = sample.value.text;
  values_[index] = sample.value;
  if (!is_changed_[index]) changed_.push_back(id);
  is_changed_[index] = true;
  return sample.deadline;
}

}  // namespace steadylight::signals
