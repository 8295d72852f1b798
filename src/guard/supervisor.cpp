#include "guard/supervisor.h"

#include <unistd.h>

#include <algorithm>

#include "base/log.h"
#include "base/poll.h"
#include "guard/child.h"
#include "guard/status_board.h"
#include "signals/reader.h"

namespace steadylight::guard {
namespace {

/// The processes of one Workload.
struct Crew {
  signals::SignalTable table;
  /// Until it moves to `reader`.
  std::optional<signals::SignalReader> sources;
  std::optional<Child> reader;
  std::optional<LinkToRenderer> link;
  std::optional<Child> renderer;
};

int fd_of(const std::optional<Child>& child) {
  return child ? child->fd() : -1;
}

class Supervisor {
 public:
  Supervisor(const SupervisorSettings& settings, StatusBoard board)
      : settings_(settings),
        board_(std::move(board)),
        lockstep_(settings.display.output.virtual_clock),
        start_(lockstep_ ? Instant() : monotonic_now()) {}

  Result<Ending> run(const Workload& workload) {
    board_.note_process(ProcessRole::Supervisor, getpid());
    if (settings_.buffer_service)
      SL_TRY(start(ProcessRole::Buffers, buffers_, settings_.buffer_service));
    SL_TRY_ASSIGN(crew_, hire(workload));
    while (!ready_ && !stopping_) SL_TRY(wait(Instant::max()));
    if (stopping_) return Ending{};
    SL_TRY(start_reader());

    present::OutputSettings wanted = settings_.display.output;
    wanted.displays.front().width = ready_->width;
    wanted.displays.front().height = ready_->height;
    auto output = present::open_output(wanted);
    if (!output) return Ending{output.error()};
    SL_TRY_ASSIGN(loop_, OutputLoop::create(std::move(*output), counting_frames(), start_));
    loop_->attach(*crew_->link);
    const Result<> ran = lockstep_ ? run_in_lockstep() : run_in_real_time();
    SL_TRY(loop_->finish());
    SL_TRY(Result<>(ran));
    SL_TRY(settings_.on_end(loop_->output().display(0), loop_->output().now()));
    return Ending{};
  }

 private:
  OutputLoopSettings counting_frames() const {
    OutputLoopSettings display = settings_.display;
    display.on_shown = [this](const present::Display& shown_on, Instant time) {
      board_.note_frame();
      return settings_.display.on_shown(shown_on, time);
    };
    return display;
  }

  Result<> start(ProcessRole role, std::optional<Child>& slot,
                 const std::function<Result<>()>& body) const {
    SL_TRY_ASSIGN(Child child, Child::start(name_of(role), body));
    slot.emplace(std::move(child));
    if (role != ProcessRole::Renderer) board_.note_process(role, slot->pid());
    return {};
  }

  /// The sources take their first step here, so that the renderer's first frame has their values.
  Result<std::unique_ptr<Crew>> hire(const Workload& workload) const {
    auto crew = std::make_unique<Crew>(Crew{workload.table});
    const signals::ReaderOptions options{.start = start_,
                                         .listener = settings_.listener,
                                         .status = [this] { return board_.json(); }};
    SL_TRY_ASSIGN(auto sources, signals::SignalReader::open(crew->table, options));
    crew->sources.emplace(std::move(sources)).step(lockstep_ ? start_ : monotonic_now());
    SL_TRY_ASSIGN(auto sockets, make_packet_pair());
    crew->link.emplace(std::move(sockets.first));
    const LinkToSupervisor far_end(std::move(sockets.second));
    SL_TRY(start(ProcessRole::Renderer, crew->renderer,
                 [&] { return workload.renderer(far_end, stop_.fd()); }));
    return crew;
  }

  Result<> start_reader() {
    board_.note_process(ProcessRole::Renderer, crew_->renderer->pid());
    if (lockstep_) return {};
    SL_TRY(
        start(ProcessRole::Reader, crew_->reader, [&] { return crew_->sources->run(stop_.fd()); }));
    crew_->sources.reset();
    return {};
  }

  Result<> run_in_real_time() {
    const auto end = [&] {
      Instant time = Instant::max();
      if (!loop_->first_shown()) return time;
      const present::Rate rate = loop_->output().display(0).mode().rate;
      if (settings_.frames) time = *loop_->first_shown() + rate.span(*settings_.frames - 1);
      if (settings_.seconds) time = std::min(time, start_ + from_seconds(*settings_.seconds));
      return time;
    };
    while (!stopping_ && !loop_->closed() && monotonic_now() < end()) {
      SL_TRY(loop_->offer());
      SL_TRY(wait(end()));
      SL_TRY(loop_->collect());
    }
    return {};
  }

  Result<> run_in_lockstep() {
    const present::RefreshClock clock = loop_->output().display(0).clock();
    const bool ends_with_replay = !settings_.frames && !settings_.seconds;
    const Instant end =
        settings_.seconds ? start_ + from_seconds(*settings_.seconds) : Instant::max();
    for (std::int64_t refresh = 0;; ++refresh) {
      const Instant time = clock.time_of(refresh);
      if (refresh == settings_.frames || (refresh > 0 && time >= end)) return {};
      crew_->sources->step(time);
      SL_TRY(loop_->offer(refresh));
      for (answered_ = false; !answered_;) {
        SL_TRY(wait(Instant::max()));
        if (stopping_) return {};
      }
      SL_TRY(loop_->output().wait(time));
      SL_TRY(loop_->collect());
      if (ends_with_replay && !crew_->sources->next_due()) return {};
    }
  }

  /// Sleeps until something happens, and deals with it.
  Result<> wait(Instant deadline) {
    enum Slot : std::uint8_t {
      Stop,
      Renderer,
      Reader,
      Buffers,
      Message,
      Display,
      Candidate,
      Reload
    };
    const bool live = loop_ && !lockstep_;
    const std::array fds{stop_.fd(),
                         fd_of(crew_->renderer),
                         fd_of(crew_->reader),
                         fd_of(buffers_),
                         crew_->link->fd(),
                         live ? loop_->output().fd() : -1,
                         candidate_ ? candidate_->link->fd() : -1,
                         live && !candidate_ ? settings_.reload_fd : -1};
    SL_TRY_ASSIGN(const auto readable, wait_for_any(fds, deadline));
    stopping_ = readable[Stop];
    if (stopping_) return {};
    if (readable[Renderer]) return Failure(crew_->renderer->reap());
    if (readable[Reader]) return Failure(crew_->reader->reap());
    if (readable[Buffers]) return Failure(buffers_->reap());
    if (readable[Message]) SL_TRY(take_message());
    if (readable[Display]) SL_TRY(loop_->output().dispatch());
    if (readable[Candidate]) SL_TRY(judge_candidate());
    if (readable[Reload]) try_new_version();
    return {};
  }

  Result<> take_message() {
    SL_TRY_ASSIGN(const Received received, crew_->link->receive(message_));
    if (received.state == Transfer::Closed) return Failure(crew_->renderer->reap());
    if (received.state != Transfer::Done) return {};
    answered_ = true;
    if (const auto* frame = std::get_if<FrameDone>(&message_)) return loop_->present(*frame);
    ready_ = std::get<Ready>(message_);
    return {};
  }

  static void keep_running_version(const Error& cause) {
    log_error("{}\nthe last good version goes on", cause.message);
  }

  void try_new_version() {
    const auto workload = settings_.reload(crew_->table);
    if (!workload) return;
    auto hired = workload->and_then([this](const Workload& next) { return hire(next); });
    if (!hired) return keep_running_version(hired.error());
    candidate_ = std::move(*hired);
  }

  Result<> judge_candidate() {
    std::unique_ptr<Crew> candidate = std::move(candidate_);
    SL_TRY_ASSIGN(const Received received, candidate->link->receive(message_));
    if (received.state != Transfer::Done) {
      keep_running_version(candidate->renderer->reap());
      return {};
    }
    crew_ = std::move(candidate);
    loop_->attach(*crew_->link);
    log_info("reloaded");
    return start_reader();
  }

  const SupervisorSettings& settings_;
  StatusBoard board_;
  bool lockstep_;
  Instant start_;
  StopSignals stop_;
  std::optional<Child> buffers_;
  std::unique_ptr<Crew> crew_;
  std::unique_ptr<Crew> candidate_;
  /// After the crews, so that the picture goes first, however long they take to end.
  std::unique_ptr<OutputLoop> loop_;
  ToSupervisor message_;
  std::optional<Ready> ready_;
  bool answered_ = false;
  bool stopping_ = false;
};

}  // namespace

Result<Ending> supervise(const Workload& workload, const SupervisorSettings& settings) {
  SL_TRY_ASSIGN(StatusBoard board, StatusBoard::create());
  return Supervisor(settings, std::move(board)).run(workload);
}

}  // namespace steadylight::guard
