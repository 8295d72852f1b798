#include "guard/crew/renderer_keeper.h"

#include "base/overloaded.h"
#include "guard/process/shared_memory.h"
#include "signals/table/shared_table.h"
#include "steadylight/present/priority.h"

namespace steadylight::guard {
namespace {

constexpr Duration kLongestTemplateLoad = std::chrono::seconds(60);
/// A design that is too large for the memory is killed each time.
constexpr int kMostFirstLoads = 3;

std::array<int, 2> wake_fds_of(const signals::SignalTable& table, std::size_t display) {
  const signals::Viewer viewer = signals::renderer_viewer(display);
  return {table.shared().doorbell_fd(viewer), table.shared().timer_fd(viewer)};
}

}  // namespace

RendererKeeper::RendererKeeper(CrewContext& context, const Workload& workload, std::size_t display,
                               std::shared_ptr<RendererVitals> vitals)
    : context_(context),
      workload_(workload),
      display_(display),
      role_(numbered_role("renderer", display)),
      template_role_(context.lockstep() ? role_ : numbered_role("template", display)),
      vitals_(std::move(vitals)),
      watch_(*vitals_, wake_fds_of(workload.table, display)) {}

Result<std::unique_ptr<RendererKeeper>> RendererKeeper::start(CrewContext& context,
                                                              const Workload& workload,
                                                              std::size_t display) {
  SL_TRY_ASSIGN(auto vitals, make_shared_with_children<RendererVitals>(context.bell.fd()));
  auto keeper = std::make_unique<RendererKeeper>(context, workload, display, std::move(vitals));
  SL_TRY(keeper->start_template());
  return keeper;
}

Result<> RendererKeeper::start_template() {
  SL_TRY_ASSIGN(auto sockets, make_packet_pair());
  const auto body = [&] {
    return run_template(workload_, display_, std::move(sockets.second), *vitals_, context_);
  };
  SL_TRY_ASSIGN(Child process, Child::start(template_role_, body));
  if (feed_ != nullptr) context_.board.note_process(template_role_, process.pid());
  template_.emplace(Template{std::move(process), LinkToTemplate(std::move(sockets.first))});
  load_deadline_ = monotonic_now() + kLongestTemplateLoad;
  return {};
}

void RendererKeeper::take_display(ScreenFeed& feed) {
  feed_ = &feed;
  if (template_) context_.board.note_process(template_role_, template_->process.pid());
  feed.detach(false);
}

Result<> RendererKeeper::start_renderer(Instant now) {
  SL_TRY_ASSIGN(auto sockets, make_packet_pair());
  watch_.reset(now);
  if (late_since_ != Instant::max()) late_since_ = now;
  const int far_end = sockets.second.get();
  SL_TRY(template_->link.send(StartRenderer{++serial_, feed_->size(), avoids_gpu_},
                              std::span(&far_end, 1)));
  feed_->attach(renderer_.emplace(Renderer{LinkToRenderer(std::move(sockets.first))}).link);
  return {};
}

void RendererKeeper::start_what_is_missing(Instant now) {
  Result<> started = template_ ? Result<>() : start_template();
  if (started) started = start_renderer(now);
  if (!started) note_loss(role_, {Fate::Kind::Failed, started.error().message}, now);
}

void RendererKeeper::tend(Instant now, PollSet& polls) {
  if (feed_ == nullptr && template_ && !has_loaded_ && !context_.lockstep()) {
    if (now < load_deadline_) {
      polls.wake_by(load_deadline_);
    } else {
      template_->process.kill_as_hung();
    }
  }
  if (feed_ != nullptr && !refusal_) {
    if (!context_.lockstep()) watch(now, polls);
    if (!renderer_) {
      if (now >= start_due_) start_what_is_missing(now);
      polls.wake_by(start_due_);  // At once for a new one, which needs a buffer.
    }
  }
  if (template_ && !template_->hung_up) polls.add(template_->link.fd());
  if (renderer_ && !renderer_->hung_up) polls.add(renderer_->link.fd());
}

Duration RendererKeeper::hang_limit() const {
  using namespace std::chrono_literals;
  if (!template_->is_ready) return kLongestTemplateLoad;
  return renderer_->first_frame ? 2s : 10s;
}

void RendererKeeper::watch(Instant now, PollSet& polls) {
  const Duration patience = feed_->patience();
  owed_since_ = outage_since_;
  // Without a buffer it can do nothing. The flip that frees one brings the next look.
  if (const auto lent = feed_->lent_since()) {
    owed_since_ = std::min(owed_since_, std::max(*lent, watch_.owed_since(now, patience, polls)));
  }
  if (now < later_by(owed_since_, patience)) {
    late_since_ = Instant::max();
    return polls.wake_by(later_by(owed_since_, patience));
  }
  late_since_ = std::min(late_since_, now);
  if (!renderer_) return;
  if (now >= late_since_ + hang_limit()) return kill_hung_renderer(now);
  polls.wake_by(late_since_ + hang_limit());
}

void RendererKeeper::kill_hung_renderer(Instant now) {
  // If it never started, or its end was never told, the template is the one that hangs.
  if (!renderer_->pid || renderer_->hung_up) {
    late_since_ = now;
    return template_->process.kill_as_hung();
  }
  std::ignore = template_->link.send(KillRenderer{});
  note_loss(role_, fate_of_hung(role_), now);
}

void RendererKeeper::replace_renderer(bool avoid_gpu, Instant now) {
  avoids_gpu_ |= avoid_gpu;
  if (renderer_) drop_renderer(true, now);
}

void RendererKeeper::drop_renderer(bool may_still_draw, Instant now) {
  if (feed_ != nullptr) feed_->detach(may_still_draw);
  renderer_.reset();
  outage_since_ = std::min({outage_since_, owed_since_, now});
}

const FrameDone* RendererKeeper::take_messages(const PollSet& polls, Instant now) {
  if (template_ && polls.is_readable(template_->link.fd())) take_news(now);
  if (!renderer_ || !polls.is_readable(renderer_->link.fd())) return nullptr;
  Received received = renderer_->link.receive(frame_).value_or(Received{Transfer::Closed});
  const Transfer state = received.state;
  if (state == Transfer::Closed) {
    renderer_->hung_up = true;
    outage_since_ = std::min({outage_since_, owed_since_, now});
  }
  if (state != Transfer::Done) return nullptr;
  if (frame_.tiling && !feed_->take_tiled_buffer(*frame_.tiling, received.fds)) return nullptr;
  if (!renderer_->first_frame) renderer_->first_frame = now;
  outage_since_ = late_since_ = Instant::max();
  return &frame_;
}

void RendererKeeper::take_news(Instant now) {
  const auto is_current = [&](std::int64_t serial) { return renderer_ && serial == serial_; };
  const Overloaded take{[&](const TemplateLoaded& loaded) { size_ = loaded.size; },
                        [&](const TemplateReady&) { has_loaded_ = template_->is_ready = true; },
                        [&](const RendererStarted& started) {
                          if (!is_current(started.serial)) return;
                          renderer_->pid = started.pid;
                          context_.board.note_process(role_, started.pid);
                          // Its main thread is its looper. The reducer runs the app's own code, and
                          // stays low.
                          if (context_.priority != 0)
                            std::ignore =
                                present::set_real_time_priority(context_.priority, started.pid);
                        },
                        [&](const RendererEnded& ended) {
                          if (is_current(ended.serial))
                            note_loss(role_, {ended.kind, ended.text.data()}, now);
                        }};
  for (FromTemplate news;;) {
    const Transfer state = template_->link.receive_or_close(news);
    template_->hung_up = state == Transfer::Closed;
    if (state != Transfer::Done) return;
    std::visit(take, news);
  }
}

void RendererKeeper::reap(Instant now) {
  std::optional<Fate> fate = template_ ? template_->process.reap() : std::nullopt;
  if (!fate) return;
  take_news(now);
  template_.reset();
  const bool from_outside = fate->kind == Fate::Kind::Killed || fate->kind == Fate::Kind::Stopped;
  if (!has_loaded_ && (!from_outside || ++lost_first_loads_ >= kMostFirstLoads)) {
    refusal_ = Error{fate->text};
  } else if (feed_ != nullptr) {
    context_.board.note_end(role_);
    note_loss(template_role_, std::move(*fate), now);
  } else {
    context_.faults.note({template_role_, fate->text, context_.now()});
    if (const Result<> started = start_template(); !started) refusal_ = started.error();
  }
}

void RendererKeeper::note_loss(const std::string& role, Fate fate, Instant now) {
  const bool in_driver = renderer_ && vitals_->in_gpu_driver;
  const bool blames_gpu = in_driver && (fate.is_own_doing() || fate.kind == Fate::Kind::Hung);
  const bool early = !renderer_ || now < later_by(renderer_->first_frame.value_or(Instant::max()),
                                                  Backoff::kEarly);
  // One that hung may not be dead yet, and a GPU may go on writing for one that is.
  drop_renderer(in_driver || fate.kind == Fate::Kind::Hung || !template_, now);
  start_due_ = now + backoff_.after_end(early && !blames_gpu);
  if (blames_gpu) {
    avoids_gpu_ = true;
    fate.text += "; it was inside the GPU's driver, so the CPU draws from now on";
  }
  context_.note_end(role, fate, blames_gpu);
}

void RendererKeeper::dismiss() const {
  if (template_) template_->process.send_signal(SIGTERM);
}

}  // namespace steadylight::guard
