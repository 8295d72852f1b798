#include "base/log.h"
#include "base/mapped_code.h"
#include "guard/supervisor.h"

namespace steadylight::guard {
namespace {

/// Loads a new version of the app beside the one that runs, and lets it take over if it starts.
class Updater {
 public:
  explicit Updater(Supervisor& supervisor) : supervisor_(supervisor) {}

  void tend(Instant now, PollSet& polls) {
    if (candidate_) return candidate_->tend(now, polls);
    polls.add(supervisor_.settings().reload_fd);
  }

  Result<> take_news(const PollSet& polls) {
    if (candidate_) return judge_candidate(polls);
    if (polls.is_readable(supervisor_.settings().reload_fd)) try_new_version();
    return {};
  }

 private:
  void refuse(const Error& cause) {
    candidate_.reset();
    CrewContext& context = supervisor_.context();
    log_error("{}\nthe last good version goes on", cause.message);
    context.board.note_fault(cause.message, context.now());
  }

  void try_new_version() {
    auto workload = supervisor_.settings().reload(supervisor_.crew().workload().table);
    if (!workload) return;
    supervisor_.warden().refresh();
    if (!*workload) return refuse(workload->error());
    auto hired = supervisor_.hire(std::move(**workload));
    if (!hired) return refuse(hired.error());
    candidate_ = std::move(*hired);
  }

  Result<> judge_candidate(const PollSet& polls) {
    const Instant now = monotonic_now();
    for (const auto& keeper : candidate_->keepers()) keeper->take_messages(polls, now);
    if (polls.is_readable(supervisor_.context().child_news.fd())) candidate_->reap(now);
    if (const auto refusal = candidate_->refusal()) {
      refuse(*refusal);
    } else if (candidate_->has_loaded()) {
      SL_TRY(supervisor_.hand_over_to(std::move(candidate_)));
      log_info("reloaded");
    }
    return {};
  }

  Supervisor& supervisor_;
  std::unique_ptr<Crew> candidate_;
};

Instant end_of_run(Supervisor& supervisor) {
  const SupervisorSettings& settings = supervisor.settings();
  const std::optional<Instant> first_shown = supervisor.loop().first_shown();
  Instant end = Instant::max();
  if (!first_shown) return end;
  const present::Rate rate = supervisor.loop().output().display(0).mode().rate;
  if (settings.frames) end = *first_shown + rate.span(*settings.frames - 1);
  if (settings.seconds)
    end = std::min(end, supervisor.start_time() + from_seconds(*settings.seconds));
  return end;
}

}  // namespace

Result<> run_in_real_time(Supervisor& supervisor) {
  unmap_loading_code();
  OutputLoop& loop = supervisor.loop();
  Updater updater(supervisor);
  for (bool panels_due = false;;) {
    const Instant now = monotonic_now();
    Panels& panels = supervisor.crew().panels();
    if (panels_due || now >= panels.next_change()) panels.update(loop.output(), now);
    SL_TRY(loop.collect());
    if (loop.take_change()) supervisor.warden().refresh();
    const Instant end = end_of_run(supervisor);
    if (supervisor.is_over() || now >= end) return {};
    for (ScreenFeed& feed : loop.feeds()) SL_TRY(feed.offer());

    PollSet polls;
    polls.add(panels.fd());
    polls.wake_by(std::min(end, panels.next_change()));
    supervisor.tend(now, polls);
    SL_TRY(supervisor.warden().tend(now, polls));
    updater.tend(now, polls);
    SL_TRY(supervisor.wait(polls));
    panels_due = polls.is_readable(panels.fd());
    if (supervisor.is_over()) continue;
    supervisor.warden().take_alarms(polls);
    SL_TRY(updater.take_news(polls));
  }
}

}  // namespace steadylight::guard
