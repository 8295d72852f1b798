#pragma once

#include <memory>
#include <optional>

#include "guard/crew/frame_watch.h"
#include "guard/crew/template_process.h"
#include "guard/display/screen_feed.h"
#include "guard/process/backoff.h"

namespace steadylight::guard {

/// Keeps one display supplied with a renderer, and with the template that forks it.
class RendererKeeper {
 public:
  /// Starts the template. Borrows `context` and `workload`.
  static Result<std::unique_ptr<RendererKeeper>> start(CrewContext& context,
                                                       const Workload& workload,
                                                       std::size_t display);
  RendererKeeper(CrewContext& context, const Workload& workload, std::size_t display,
                 std::shared_ptr<RendererVitals> vitals);

  /// Of the design, once it is loaded.
  std::optional<PictureSize> size() const { return size_; }
  /// The app has been through its first pass. Until then only a kill from outside brings a restart.
  bool has_loaded() const { return has_loaded_; }
  /// Why it never will.
  const std::optional<Error>& refusal() const { return refusal_; }

  /// From now on there is a renderer for `feed`, which must outlive any further call.
  void take_display(ScreenFeed& feed);
  /// Starts and kills what is due. Call it before each sleep.
  void tend(Instant now, PollSet& polls);
  /// Takes the messages that `polls` found. Returns a frame, if one came.
  const FrameDone* take_messages(const PollSet& polls, Instant now);
  /// After a SIGCHLD.
  void reap(Instant now);
  /// Does not wait for their end, as the destructor does.
  void dismiss() const;

  /// For one that draws wrongly. The next tend() has it killed.
  void replace_renderer(bool avoid_gpu, Instant now);

  /// As of the last tend(): when it was found that a frame is overdue, or Instant::max().
  Instant late_since() const { return late_since_; }
  /// A renderer was lost, and no later one has drawn.
  bool is_in_outage() const { return outage_since_ != Instant::max(); }
  bool has_renderer() const { return renderer_.has_value(); }
  const std::string& role() const { return role_; }

 private:
  struct Template {
    Child process;
    LinkToTemplate link;
    bool is_ready = false;
    bool hung_up = false;
  };
  struct Renderer {
    LinkToRenderer link;
    std::optional<int> pid;
    std::optional<Instant> first_frame;
    bool hung_up = false;
  };

  Result<> start_template();
  Result<> start_renderer(Instant now);
  void start_what_is_missing(Instant now);
  void watch(Instant now, PollSet& polls);
  Duration hang_limit() const;
  void take_news(Instant now);
  void kill_hung_renderer(Instant now);
  void drop_renderer(bool may_still_draw, Instant now);
  void note_loss(const std::string& role, Fate fate, Instant now);

  CrewContext& context_;
  const Workload& workload_;
  std::size_t display_;
  std::string role_;
  std::string template_role_;
  std::shared_ptr<RendererVitals> vitals_;
  FrameWatch watch_;
  ScreenFeed* feed_ = nullptr;
  std::optional<Template> template_;
  std::optional<Renderer> renderer_;
  std::int64_t serial_ = 0;
  FrameDone frame_;

  std::optional<PictureSize> size_;
  bool has_loaded_ = false;
  /// Counts while there is no display yet.
  Instant load_deadline_ = Instant::max();
  int lost_first_loads_ = 0;
  std::optional<Error> refusal_;
  bool avoids_gpu_ = false;
  Backoff backoff_;
  Instant start_due_ = Instant::min();
  /// From the loss of a renderer until the next frame: since when a frame has been owed.
  Instant outage_since_ = Instant::max();
  Instant owed_since_ = Instant::max();
  /// When the lateness was noticed. A hang counts from then, since the supervisor may have been
  /// held up too.
  Instant late_since_ = Instant::max();
};

}  // namespace steadylight::guard
