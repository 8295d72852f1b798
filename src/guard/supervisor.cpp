#include "guard/supervisor.h"

#include <unistd.h>

#include "base/log.h"
#include "steadylight/present/priority.h"

namespace steadylight::guard {

Supervisor::Supervisor(const SupervisorSettings& settings, const StatusBoard& board, Instant start)
    : settings_(settings),
      start_(start),
      context_{.board = board,
               .faults = FaultLog(board, settings.on_fault),
               .virtual_now = settings.lockstep ? std::optional(start) : std::nullopt,
               .strict = settings.lockstep || !settings.service} {
  // An ignored SIGCHLD is inherited, and would make the kernel reap our children.
  signal(SIGCHLD, SIG_DFL);
  board.note_process("supervisor", getpid());
}

void Supervisor::dismiss() {
  if (warden_) warden_->dismiss();
  if (crew_) crew_->dismiss();
  if (buffers_) buffers_->dismiss(SIGTERM);
}

Result<std::unique_ptr<Crew>> Supervisor::hire(Workload workload) {
  if (workload.panels.size() != settings_.display.screens.size()) {
    return fail("another number of displays needs a restart");
  }
  return Crew::hire(context_, std::move(workload),
                    {.start = start_, .listener = settings_.listener});
}

Result<Ending> Supervisor::start(Workload workload) {
  auto hired = hire(std::move(workload));
  if (!hired) return Ending{.refusal = hired.error()};
  crew_ = std::move(*hired);
  if (settings_.buffer_service)
    buffers_.emplace(context_, Service{"buffers", settings_.buffer_service});
  SL_TRY(crew_->go_on_duty());
  const auto is_settled = [this] { return stopping_ || crew_->refusal(); };
  while (!crew_->sizes() && !is_settled()) SL_TRY(tend_and_wait());
  if (!is_settled()) {
    // The templates make their first pass meanwhile.
    auto output = OutputLoop::open_output(settings_.display, *crew_->sizes());
    if (!output) return Ending{.no_display = output.error()};
    SL_TRY_ASSIGN(loop_, OutputLoop::create(std::move(*output), settings_.display, start_,
                                            std::bind_front(&Supervisor::take_flip, this)));
    raise_priority();
    give_displays_to_crew();
  }
  return Ending{.refusal = crew_->refusal()};
}

void Supervisor::raise_priority() {
  constexpr int kKmsPriority = 10;
  const bool is_kms = loop_->output().kind() == present::OutputKind::Kms;
  const int priority = settings_.priority.value_or(is_kms ? kKmsPriority : 0);
  if (priority == 0 || settings_.lockstep) return;
  const Result<> raised = present::set_real_time_priority(priority);
  if (raised) context_.priority = priority;
  if (!raised && settings_.priority) log_warning("{}", raised.error().message);
}

void Supervisor::give_displays_to_crew() {
  for (std::size_t display = 0; display < crew_->keepers().size(); ++display) {
    crew_->keepers()[display]->take_display(loop_->feeds()[display]);
  }
  crew_->panels().open_backlights(loop_->output().kind());
  warden_.emplace(context_, *crew_, *loop_, settings_.service);
}

Result<> Supervisor::hand_over_to(std::unique_ptr<Crew> crew) {
  warden_.reset();
  crew_ = std::move(crew);
  for (ScreenFeed& feed : loop_->feeds()) feed.detach(false);
  SL_TRY(crew_->go_on_duty());
  give_displays_to_crew();
  return {};
}

Result<> Supervisor::take_flip(std::size_t display, const Flip& flip) {
  context_.strict = settings_.lockstep;
  if (settings_.watchdogs != nullptr) settings_.watchdogs->say_ready();
  warden_->take_flip(display, flip);
  if (flip.report.dropped) return {};
  if (flip.by_renderer()) context_.board.note_frame(display, flip.late);
  return display == 0 ? settings_.on_shown(loop_->output().display(0), flip) : Result<>();
}

void Supervisor::tend(Instant now, PollSet& polls) {
  crew_->tend(now, polls);
  if (buffers_) buffers_->tend(now, polls);
  if (settings_.watchdogs == nullptr) return;
  // A display that completes no flips shows a frozen picture, and only a restart can help.
  constexpr Duration kLongestFlip = std::chrono::seconds(5);
  if (loop_ && now >= later_by(loop_->stalled_since(), kLongestFlip)) return;
  polls.wake_by(settings_.watchdogs->feed(now));
}

Result<> Supervisor::wait(PollSet& polls) {
  const bool has_output = loop_ && !settings_.display.output.virtual_clock;
  const int output_fd = has_output ? loop_->output().fd() : -1;
  for (const int fd : {context_.stop.fd(), context_.child_news.fd(), context_.bell.fd(), output_fd})
    polls.add(fd);
  SL_TRY(polls.wait());
  stopping_ = polls.is_readable(context_.stop.fd());
  if (stopping_) return {};
  const Instant now = monotonic_now();
  if (polls.is_readable(context_.bell.fd())) context_.bell.answer();
  for (std::size_t display = 0; display < crew_->keepers().size(); ++display) {
    const FrameDone* frame = crew_->keepers()[display]->take_messages(polls, now);
    if (frame == nullptr) continue;
    ++answers_;
    SL_TRY(warden_->take_frame(display, *frame));
  }
  if (polls.is_readable(output_fd)) SL_TRY(loop_->output().dispatch());
  if (polls.is_readable(context_.child_news.fd())) {
    context_.child_news.drain();
    crew_->reap(now);
    if (warden_) warden_->reap(now);
    if (buffers_) buffers_->reap(now);
  }
  stopping_ = crew_->refusal().has_value();
  return context_.fatal ? Failure(*context_.fatal) : Result<>();
}

Result<> Supervisor::tend_and_wait() {
  PollSet polls;
  tend(monotonic_now(), polls);
  return wait(polls);
}

}  // namespace steadylight::guard
