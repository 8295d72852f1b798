#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "present/output/damage.h"
#include "present/output/event_loop.h"
#include "present/output/framebuffer.h"
#include "steadylight/buffers/heap.h"
#include "steadylight/present/display.h"

namespace steadylight::present {

/// A commit that takes longer has failed.
inline constexpr Duration kFlipTimeout = std::chrono::seconds(3);

/// A screen's swap chain.
class ScreenClient {
 public:
  /// The commit in flight has ended. The report has no ID yet.
  virtual void on_flip(PresentReport report) = 0;
  /// No commit is in flight, so the next one may be made.
  virtual Result<> on_idle() = 0;

 protected:
  ~ScreenClient() = default;
};

/// The part of a display that is the same on every output: one commit in flight, its fence, the
/// count of refreshes, and pacing by timer where the driver gives no feedback.
class Screen : public Display {
 public:
  ~Screen() override;

  const std::string& name() const final { return name_; }
  const Mode& mode() const final { return mode_; }
  bool visible() const final { return on_ && reachable_; }
  RefreshClock clock() final;
  std::int64_t next_refresh() final;
  void set_on(bool on) final;
  Pixmap screenshot() const final;

  // For the swap chain.
  EventLoop& loop() const { return loop_; }
  /// False if there is a client already.
  bool attach(ScreenClient& client);
  void detach();
  /// Changes whenever counts stop being comparable.
  std::int64_t sequence() const { return sequence_; }
  bool estimated() const { return !visible() || !has_feedback(); }
  virtual buffers::Heap& heap() = 0;
  virtual std::span<const std::uint64_t> modifiers() const { return {}; }
  /// Makes a buffer from `heap`, or one with one of `modifiers`, ready to be shown.
  virtual Result<> adopt(Framebuffer& framebuffer);
  /// Refuses a second commit in flight, a foreign buffer, and one that does not fit the mode.
  Result<> commit(FramebufferRef framebuffer, const Damage& damage, OwnedFd fence);
  /// Null before the first flip.
  const Framebuffer* front() const { return front_.get(); }
  bool in_flight() const { return flight_.has_value(); }
  bool fits(const Framebuffer& framebuffer) const;
  /// Asks for one `on_idle` once `refresh` has happened.
  void wake_after(std::int64_t refresh);

  // For the event loop.
  Result<> advance();
  std::optional<Instant> deadline() const;

 protected:
  struct Flight {
    enum class Stage : std::uint8_t {
      Fenced,  ///< The driver takes no fences, so we wait for this one.
      Unsent,  ///< The driver was busy. Try again at `deadline`.
      Sent,    ///< The driver owes an answer by `deadline`.
      Timed,   ///< It ends at `refresh`.
    };
    FramebufferRef framebuffer;
    Damage damage;
    OwnedFd fence;
    Stage stage = Stage::Unsent;
    /// The first refresh that it can reach.
    std::int64_t refresh = 0;
    Instant deadline;
    Instant first_try;
    bool dropped = false;
    /// Its client is gone, so nobody is told how it ends.
    bool orphan = false;
  };
  enum class Answer : std::uint8_t { Sent, Busy };

  Screen(EventLoop& loop, std::size_t index, std::string name, const Mode& mode);

  /// Starts showing the buffer. The driver calls `flipped`, `taken` or `end_at`, now or later.
  virtual Result<Answer> submit(const Flight& flight) = 0;
  virtual bool takes_fences() const { return false; }
  virtual bool has_feedback() const { return false; }
  /// How long after a commit, and after each `on_overdue`, the driver is overdue.
  virtual Duration patience() const { return kFlipTimeout; }
  /// The driver has not answered in time. It may end the flight, or resend it, or wait on.
  virtual Result<> on_overdue(const Flight& /*flight*/) { return {}; }
  /// No commit is in flight. Called again by `driver_deadline`.
  virtual void settle() {}
  virtual std::optional<Instant> driver_deadline() const { return {}; }
  /// True if the driver counts refreshes. It then brings the count up to date with `set_clock`.
  virtual bool read_counter() { return false; }

  /// The flight is on screen since the refresh last given to `set_clock`.
  void flipped();
  /// The driver has the picture, but cannot tell when it appears.
  void taken();
  void end_at(std::int64_t refresh);
  void resend();
  void set_clock(std::int64_t refresh, Instant time);
  const RefreshClock& last_sample() const { return clock_; }
  const Flight* flight() const { return flight_ ? &*flight_ : nullptr; }
  /// These start a new sequence and tell the user, if they change anything.
  void set_mode(const Mode& mode);
  void set_reachable(bool reachable);
  void start_sequence();
  void announce();
  void set_name(std::string name) { name_ = std::move(name); }
  bool on() const { return on_; }
  std::size_t index() const { return index_; }

 private:
  Result<> send();
  Result<> advance_flight();
  void land(std::int64_t refresh);

  EventLoop& loop_;
  std::size_t index_;
  std::string name_;
  Mode mode_;
  RefreshClock clock_;
  bool on_ = true;
  bool reachable_ = true;
  bool redraw_all_ = true;
  /// It was switched off, and has shown nothing since.
  bool dark_ = false;
  std::int64_t sequence_ = 0;
  std::int64_t last_flip_ = -1;
  std::uint32_t adopted_ = 0;
  std::optional<Instant> wake_;
  std::optional<Flight> flight_;
  FramebufferRef front_;
  ScreenClient* client_ = nullptr;
};

/// Whether a fence has signalled. Never blocks.
bool has_signalled(const OwnedFd& fence);

}  // namespace steadylight::present
