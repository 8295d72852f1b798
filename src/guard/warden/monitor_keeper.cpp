#include "guard/warden/monitor_keeper.h"

#include "guard/process/shared_memory.h"

namespace steadylight::guard {

Result<Lookout> MonitorKeeper::make_lookout() const {
  std::vector<Duration> periods;
  for (const ScreenFeed& feed : feeds_) periods.push_back(feed.display().mode().rate.span(1));
  return Lookout::create(workload_, periods);
}

Result<> MonitorKeeper::start() {
  if (context_.lockstep()) {
    SL_TRY_ASSIGN(lookout_, make_lookout());
    return {};
  }
  SL_TRY_ASSIGN(pulse_, make_shared_with_children<Pulse>(context_.bell.fd()));
  const auto body = [this]() -> Result<> {
    SL_TRY_ASSIGN(Lookout lookout, make_lookout());
    return run_monitor(std::move(lookout), std::move(far_end_), *pulse_, context_.stop.fd());
  };
  process_.emplace(context_, Service{"monitor", body, true}, pulse_);
  return {};
}

Result<> MonitorKeeper::make_link() {
  SL_TRY_ASSIGN(auto sockets, make_packet_pair());
  link_.emplace(std::move(sockets.first));
  far_end_ = std::move(sockets.second);
  return {};
}

Result<bool> MonitorKeeper::tend(Instant now, PollSet& polls) {
  if (!is_wanted_ || lookout_) return false;
  if (!process_) SL_TRY(start());
  if (lookout_) return true;
  const bool starts = process_->is_due_to_start(now);
  if (starts) {
    SL_TRY(make_link());
    for (Post& post : posts_) post.memory_ids = {};
  }
  process_->tend(now, polls);
  far_end_.reset();
  if (link_) polls.add(link_->fd());
  return starts;
}

void MonitorKeeper::show(Sight sight, const present::BackBuffer* buffer) {
  if (!workload_.has_monitor || !workload_.lamps[sight.display]) return;
  Post& post = posts_[sight.display];
  post.is_watched = buffer != nullptr;
  is_wanted_ |= post.is_watched;
  sight.spell = post.spell;
  if (lookout_) {
    std::optional<ShownFrame> frame;
    if (buffer != nullptr) frame = {buffer->pixels, sight.rotation, sight.time};
    return lookout_->show(sight.display, frame, sight.spell);
  }
  if (!link_) return;
  // So a monitor that is frozen in its sleep is found too.
  pulse_->owe(std::min(pulse_->owed_since(), monotonic_now()));
  const bool is_new = buffer != nullptr && post.memory_ids[*sight.slot] != buffer->memory_id;
  if (buffer != nullptr) sight.shape = buffer->shape;
  const auto sent = link_->send(sight, is_new ? std::span(&buffer->fd, 1) : std::span<const int>());
  if (is_new && sent == Transfer::Done) post.memory_ids[*sight.slot] = buffer->memory_id;
}

void MonitorKeeper::show_flip(std::size_t display, Instant time) {
  const std::optional<present::BackBuffer> shown = feeds_[display].chain().shown();
  if (!shown || shown->pixels.data == nullptr) return look_away(display);
  show({.display = display,
        .slot = shown->index,
        .rotation = feeds_[display].rotation(),
        .time = time},
       &*shown);
}

void MonitorKeeper::show_withheld(std::size_t display, const present::BackBuffer& buffer,
                                  Instant time) {
  if (buffer.pixels.data == nullptr) return look_away(display);
  show({.display = display, .slot = present::kMaxBuffers + buffer.index, .time = time}, &buffer);
}

void MonitorKeeper::look_away(std::size_t display) {
  if (!posts_[display].is_watched) return;
  ++posts_[display].spell;
  show({.display = display}, nullptr);
}

std::vector<LampAlarm> MonitorKeeper::take_alarms(const PollSet& polls) {
  if (lookout_) return lookout_->check(context_.now());
  std::vector<LampAlarm> alarms;
  if (!link_ || !polls.is_readable(link_->fd())) return alarms;
  LampAlarm alarm;
  const Transfer state = link_->receive_or_close(alarm);
  if (state == Transfer::Closed) link_.reset();
  if (state == Transfer::Done && alarm.spell == posts_.at(alarm.display).spell)
    alarms.push_back(alarm);
  return alarms;
}

void MonitorKeeper::reap(Instant now) {
  if (process_) process_->reap(now);
}

void MonitorKeeper::dismiss() const {
  if (process_) process_->dismiss(SIGKILL);
}

}  // namespace steadylight::guard
