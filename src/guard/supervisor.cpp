#include "guard/supervisor.h"

#include <unistd.h>

#include <algorithm>

#include "base/log.h"
#include "base/poll.h"
#include "guard/status_board.h"
#include "steadylight/present/priority.h"

namespace steadylight::guard {
namespace {

constexpr int kKmsPriority = 10;

int fd_of(const std::optional<Child>& child) {
  return child ? child->fd() : -1;
}

class Supervisor {
 public:
  Supervisor(const SupervisorSettings& settings, StatusBoard board)
      : settings_(settings),
        board_(std::move(board)),
        lockstep_(settings.lockstep),
        start_(lockstep_ ? Instant() : monotonic_now()) {}

  Result<Ending> run(const Workload& workload) {
    board_.note_process(ProcessRole::Supervisor, getpid());
    if (settings_.buffer_service)
      SL_TRY(start(ProcessRole::Buffers, buffers_, settings_.buffer_service));
    SL_TRY_ASSIGN(crew_, hire(workload));
    while (crew_->loading() != nullptr && !stopping_) SL_TRY(wait(Instant::max()));
    if (stopping_) return Ending{};
    SL_TRY(start_reader());

    std::vector<Ready> contents;
    for (const Crew::Renderer& renderer : crew_->renderers) contents.push_back(*renderer.ready);
    auto output = OutputLoop::open_output(settings_.display, contents);
    if (!output) return Ending{output.error()};
    SL_TRY_ASSIGN(loop_, OutputLoop::create(std::move(*output), counting_frames(), start_));
    SL_TRY(give_displays_to_crew());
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
    board_.note_process(role, slot.emplace(std::move(child)).pid());
    return {};
  }

  Result<std::unique_ptr<Crew>> hire(const Workload& workload) const {
    if (workload.panels.size() != settings_.display.screens.size()) {
      return fail("another number of displays needs a restart");
    }
    const signals::ReaderOptions options{.start = start_,
                                         .listener = settings_.listener,
                                         .status = [this] { return board_.json(); }};
    return Crew::hire(workload, options, lockstep_ ? start_ : monotonic_now(), stop_.fd());
  }

  Result<> start_reader() {
    for (std::size_t display = 0; display < crew_->renderers.size(); ++display) {
      board_.note_process(renderer_role(display), crew_->renderers[display].process.pid());
    }
    if (lockstep_) return {};
    SL_TRY(
        start(ProcessRole::Reader, crew_->reader, [&] { return crew_->sources->run(stop_.fd()); }));
    crew_->sources.reset();
    return {};
  }

  Result<> give_displays_to_crew() {
    const present::OutputKind output = loop_->output().kind();
    for (std::size_t display = 0; display < crew_->renderers.size(); ++display) {
      SL_TRY(loop_->feeds()[display].attach(crew_->renderers[display].link));
    }
    crew_->panels.open_backlights(output);
    const int priority =
        settings_.priority.value_or(output == present::OutputKind::Kms ? kKmsPriority : 0);
    if (priority == 0 || lockstep_) return {};
    // A renderer's main thread is its looper. The reducer runs the app's own code, and stays low.
    Result<> raised = present::set_real_time_priority(priority);
    for (const Crew::Renderer& renderer : crew_->renderers) {
      if (raised) raised = present::set_real_time_priority(priority, renderer.process.pid());
    }
    if (!raised && settings_.priority) log_warning("{}", raised.error().message);
    return {};
  }

  bool is_over() const { return stopping_ || loop_->closed(); }

  Result<> run_in_real_time() {
    const auto end = [&] {
      Instant time = Instant::max();
      if (!loop_->first_shown()) return time;
      const present::Rate rate = loop_->output().display(0).mode().rate;
      if (settings_.frames) time = *loop_->first_shown() + rate.span(*settings_.frames - 1);
      if (settings_.seconds) time = std::min(time, start_ + from_seconds(*settings_.seconds));
      return time;
    };
    while (true) {
      const Instant now = monotonic_now();
      if (std::exchange(panels_due_, false) || now >= crew_->panels.next_change()) {
        crew_->panels.update(loop_->output(), now);
      }
      SL_TRY(loop_->collect());
      if (is_over() || now >= end()) return {};
      for (ScreenFeed& feed : loop_->feeds()) SL_TRY(feed.offer());
      SL_TRY(wait(std::min(end(), crew_->panels.next_change())));
    }
  }

  /// A display's place on the virtual clock.
  struct Beat {
    present::RefreshClock clock;
    std::int64_t next = 0;

    Instant due() const { return clock.time_of(next); }
  };

  bool on_virtual_display() const { return settings_.display.output.virtual_clock; }

  Result<> run_in_lockstep() {
    std::vector<Beat> beats;
    for (const ScreenFeed& feed : loop_->feeds()) {
      beats.push_back({on_virtual_display() ? feed.display().clock() : present::RefreshClock()});
    }
    const bool ends_with_replay = !settings_.frames && !settings_.seconds;
    const Instant end = std::min(
        settings_.seconds ? start_ + std::max(from_seconds(*settings_.seconds), Duration(1))
                          : Instant::max(),
        settings_.frames ? beats[0].clock.time_of(*settings_.frames - 1) + Duration(1)
                         : Instant::max());
    while (!is_over()) {
      const Instant time = std::ranges::min(beats, {}, &Beat::due).due();
      if (time >= end) break;
      crew_->sources->step(time);
      crew_->panels.update(loop_->output(), time);
      SL_TRY(take_display_changes());
      for (std::size_t display = 0; display < beats.size(); ++display) {
        Beat& beat = beats[display];
        if (beat.due() == time) SL_TRY(make_frame(display, beat.clock, beat.next++));
      }
      SL_TRY(show_frames(time));
      if (ends_with_replay && !crew_->sources->next_due()) break;
    }
    return settings_.hold ? hold(beats) : Result<>();
  }

  /// Draws the last frames again whenever a display changes.
  Result<> hold(std::span<const Beat> beats) {
    log_info("holding the last picture");
    while (!is_over()) {
      SL_TRY_ASSIGN(const bool changed, take_display_changes());
      if (!changed) {
        if (!is_over()) SL_TRY(wait(Instant::max()));
        continue;
      }
      for (std::size_t display = 0; display < beats.size(); ++display) {
        SL_TRY(make_frame(display, beats[display].clock, beats[display].next - 1));
      }
      SL_TRY(show_frames(loop_->output().now()));
    }
    return {};
  }

  Result<bool> take_display_changes() {
    SL_TRY(loop_->collect());
    if (!loop_->take_change()) return false;
    for (ScreenFeed& feed : loop_->feeds()) feed.take_back();  // It may be of the old size.
    return true;
  }

  Result<> make_frame(std::size_t display, const present::RefreshClock& clock,
                      std::int64_t refresh) {
    SL_TRY(loop_->feeds()[display].ask(clock, refresh));
    for (answered_ = false; !answered_ && !stopping_;) SL_TRY(wait(Instant::max()));
    return {};
  }

  Result<> show_frames(Instant time) {
    if (on_virtual_display()) {
      SL_TRY(loop_->output().wait(time));
    } else {
      for (ScreenFeed& feed : loop_->feeds()) SL_TRY(feed.chain().wait_until_waiting(0));
    }
    return loop_->collect();
  }

  /// Sleeps until something happens, and deals with it.
  Result<> wait(Instant deadline) {
    // Each renderer has two slots from `Renderers` on: its end, and its messages.
    enum Slot : std::uint8_t {
      Stop,
      Reader,
      Buffers,
      Display,
      Panel,
      Candidate,
      Reload,
      Renderers
    };
    const bool live = loop_ && !lockstep_;
    std::array<int, Renderers + 2 * kMaxDisplays> fds{
        stop_.fd(),
        fd_of(crew_->reader),
        fd_of(buffers_),
        loop_ && !on_virtual_display() ? loop_->output().fd() : -1,
        live ? crew_->panels.fd() : -1,
        candidate_ ? candidate_->loading()->link.fd() : -1,
        live && !candidate_ ? settings_.reload_fd : -1};
    std::size_t count = Renderers;
    for (const Crew::Renderer& renderer : crew_->renderers) {
      fds[count++] = renderer.process.fd();
      fds[count++] = renderer.link.fd();
    }
    SL_TRY_ASSIGN(const auto readable, wait_for_any(std::span(fds).first(count), deadline));
    stopping_ = readable[Stop];
    if (stopping_) return {};
    if (readable[Reader]) return Failure(crew_->reader->reap());
    if (readable[Buffers]) return Failure(buffers_->reap());
    for (std::size_t display = 0; display < crew_->renderers.size(); ++display) {
      if (readable[Renderers + 2 * display])
        return Failure(crew_->renderers[display].process.reap());
      if (readable[Renderers + 2 * display + 1]) SL_TRY(take_message(display));
    }
    if (readable[Display]) SL_TRY(loop_->output().dispatch());
    panels_due_ |= readable[Panel];
    if (readable[Candidate]) SL_TRY(judge_candidate());
    if (readable[Reload]) try_new_version();
    return {};
  }

  Result<> take_message(std::size_t display) {
    Crew::Renderer& renderer = crew_->renderers[display];
    SL_TRY_ASSIGN(const Received received, renderer.link.receive(message_));
    if (received.state == Transfer::Closed) return Failure(renderer.process.reap());
    if (received.state != Transfer::Done) return {};
    answered_ = true;
    if (const auto* frame = std::get_if<FrameDone>(&message_))
      return loop_->present(display, *frame);
    renderer.ready = std::get<Ready>(message_);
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
    Crew::Renderer& renderer = *candidate_->loading();
    SL_TRY_ASSIGN(const Received received, renderer.link.receive(message_));
    if (received.state != Transfer::Done) {
      keep_running_version(renderer.process.reap());
      candidate_.reset();
      return {};
    }
    renderer.ready = std::get<Ready>(message_);
    if (candidate_->loading() != nullptr) return {};
    crew_ = std::move(candidate_);
    SL_TRY(give_displays_to_crew());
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
  bool answered_ = false;
  bool panels_due_ = false;
  bool stopping_ = false;
};

}  // namespace

Result<Ending> supervise(const Workload& workload, const SupervisorSettings& settings) {
  SL_TRY_ASSIGN(StatusBoard board, StatusBoard::create());
  return Supervisor(settings, std::move(board)).run(workload);
}

}  // namespace steadylight::guard
