#pragma once

#include <memory>
#include <optional>

#include "present/kms/card.h"
#include "present/kms/dumb_twins.h"
#include "present/kms/route.h"
#include "present/output/screen.h"

namespace steadylight::present {

/// One display of a DRM device. The mode is set by the first commit after it becomes visible.
class KmsScreen final : public Screen {
 public:
  KmsScreen(EventLoop& loop, std::size_t index, std::shared_ptr<Card> card,
            DisplaySettings settings, const Mode& mode);
  ~KmsScreen() override;

  buffers::Heap& heap() override { return *card_->heap; }
  std::span<const std::uint64_t> modifiers() const override;
  Result<> adopt(Framebuffer& framebuffer) override;

  const DisplaySettings& settings() const { return settings_; }
  /// Null while it has no screen.
  const Route* route() const { return route_ ? &*route_ : nullptr; }
  void plug(Route route);
  void unplug();
  /// The next commit sets the mode again.
  void relight();
  /// Ignores the event of any commit but the one in flight.
  void on_flip_event(const drm_event_vblank& event);

 private:
  Result<Answer> submit(const Flight& commit) override;
  bool takes_fences() const override { return !twins_; }
  bool has_feedback() const override { return feedback_; }
  Duration patience() const override;
  Result<> on_overdue(const Flight& commit) override;
  void settle() override;
  std::optional<Instant> driver_deadline() const override { return master_retry_; }
  bool read_counter() override;

  int card() const { return card_->fd.get(); }
  Result<> try_out(const Framebuffer& framebuffer);
  int send_commit(const Flight& commit, bool allow_modeset);
  void describe_whole_state(std::uint32_t mode_blob);
  void detach_other_connectors();
  void count_refresh(std::uint32_t sequence, Instant time);
  void darken();
  void lose_master();

  std::shared_ptr<Card> card_;
  DisplaySettings settings_;
  std::optional<Route> route_;
  AtomicRequest request_;
  std::uint64_t token_ = 0;
  OwnedFd out_fence_;
  std::optional<DumbTwins> twins_;
  /// Of the commit in flight.
  struct Watch {
    /// Since when nothing has held it back.
    Instant since;
    /// It is a plain flip, and has not been repeated.
    bool may_repeat = false;
    bool seen_on_screen = false;
  } watch_;
  /// The CRTC may be on, and whether it is on with our whole state.
  bool lit_ = false;
  bool configured_ = false;
  bool feedback_ = false;
  bool flip_was_lost_ = false;
  /// The kernel's number for the refresh last sampled.
  std::optional<std::uint32_t> kernel_sequence_;
  std::optional<Instant> master_retry_;
};

}  // namespace steadylight::present
