#include "present/kms/kms_screen.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/log.h"
#include "present/kms/pick_mode.h"

namespace steadylight::present {
namespace {

constexpr std::chrono::seconds kMasterRetry(1);
constexpr std::chrono::seconds kStaleSample(1);
constexpr std::chrono::milliseconds kFlipLook(20);
constexpr std::chrono::milliseconds kFlipRepeat(100);

static_assert(sizeof(PixelRect) == sizeof(drm_mode_rect), "damage is passed on as it is");

void switch_off_plane(AtomicRequest& request, const DrmObject& plane) {
  request.set(plane, "FB_ID", 0);
  request.set(plane, "CRTC_ID", 0);
}

bool means_not_master(int error) {
  return error == EACCES || error == EPERM;
}

}  // namespace

KmsScreen::KmsScreen(EventLoop& loop, std::size_t index, std::shared_ptr<Card> card,
                     DisplaySettings settings, const Mode& mode)
    : Screen(loop, index, settings.connector.empty() ? card->name : settings.connector, mode),
      card_(std::move(card)),
      settings_(std::move(settings)) {
  if (card_->heap->kind() != buffers::MemoryKind::DmaBuf) twins_.emplace();
  set_reachable(false);
}

KmsScreen::~KmsScreen() {
  const bool untouched = token_ == 0 && lit_;
  if (!route_ || route_->before.buffer_id == 0 || untouched) return;
  // Back to the console or the splash. This fails harmlessly if its framebuffer is gone.
  drmModeCrtc& before = route_->before;
  std::vector<std::uint32_t>& connectors = route_->connectors_before;
  drmModeSetCrtc(card(), before.crtc_id, before.buffer_id, before.x, before.y, connectors.data(),
                 connectors.size(), &before.mode);
}

std::span<const std::uint64_t> KmsScreen::modifiers() const {
  return route_ && !twins_ ? route_->modifiers : std::span<const std::uint64_t>();
}

Result<> KmsScreen::adopt(Framebuffer& framebuffer) {
  if (twins_) return twins_->add(card_, framebuffer);
  std::uint32_t handle = 0;
  if (drmPrimeFDToHandle(card(), framebuffer.fd.get(), &handle) != 0) {
    return fail_errno(fmt::format("{} cannot import a buffer", card_->name));
  }
  const Tiling linear{.strides = {static_cast<std::uint32_t>(framebuffer.shape.stride)}};
  Result<> added = add_framebuffer(card_, handle, framebuffer.tiling.value_or(linear), framebuffer);
  drmCloseBufferHandle(card(), handle);
  return added && framebuffer.tiling ? try_out(framebuffer) : added;
}

/// A plane may list a modifier, and still lack the bandwidth for it in this mode.
Result<> KmsScreen::try_out(const Framebuffer& framebuffer) {
  const DrmBlob timings(card(), std::as_bytes(std::span(&route_->timings, 1)));
  request_.clear();
  if (!configured_) describe_whole_state(timings.id());
  request_.set(route_->plane, "FB_ID", framebuffer.id);
  const int error = request_.commit(
      card(), DRM_MODE_ATOMIC_TEST_ONLY | (configured_ ? 0 : DRM_MODE_ATOMIC_ALLOW_MODESET), 0);
  if (error == 0) return {};
  return fail("{} refuses the modifier {:#x} ({})", name(), framebuffer.tiling->modifier,
              std::strerror(error));
}

void KmsScreen::plug(Route route) {
  route_ = std::move(route);
  lit_ = route_->before.mode_valid != 0;
  configured_ = false;
  const drmModeModeInfo& timings = route_->timings;
  set_name(route_->name);
  set_mode({timings.hdisplay, timings.vdisplay, rate_of(timings), settings_.layout});
  set_reachable(!master_retry_);
}

void KmsScreen::unplug() {
  set_reachable(false);
  // Switching off waits for the commit in flight, so it must not be one that waits for a fence.
  const Flight* commit = flight();
  if (commit == nullptr || !commit->fence || has_signalled(commit->fence)) darken();
  route_.reset();
  kernel_sequence_.reset();
}

void KmsScreen::relight() {
  configured_ = false;
  kernel_sequence_.reset();
  if (route_) route_->takes_over = false;
  if (visible()) announce();
}

/// They are read anew, since another of our displays may have taken one.
void KmsScreen::detach_other_connectors() {
  for (const DrmObject& connector : connectors_on(card(), route_->crtc.id()))
    if (connector.id() != route_->connector.id()) request_.set(connector, "CRTC_ID", 0);
}

void KmsScreen::describe_whole_state(std::uint32_t mode_blob) {
  const Route& route = *route_;
  for (const DrmObject& stray : route.strays) switch_off_plane(request_, stray);
  detach_other_connectors();
  request_.set(route.connector, "CRTC_ID", route.crtc.id());
  request_.set(route.connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
  request_.set(route.crtc, "MODE_ID", mode_blob);
  request_.set(route.crtc, "ACTIVE", 1);
  request_.set(route.plane, "CRTC_ID", route.crtc.id());
  request_.set(route.plane, "rotation", DRM_MODE_ROTATE_0);
  for (const char* corner : {"SRC_X", "SRC_Y", "CRTC_X", "CRTC_Y"}) {
    request_.set(route.plane, corner, 0);
  }
  request_.set(route.plane, "SRC_W", std::uint64_t{route.timings.hdisplay} << 16);
  request_.set(route.plane, "SRC_H", std::uint64_t{route.timings.vdisplay} << 16);
  request_.set(route.plane, "CRTC_W", route.timings.hdisplay);
  request_.set(route.plane, "CRTC_H", route.timings.vdisplay);
}

int KmsScreen::send_commit(const Flight& commit, bool allow_modeset) {
  const Route& route = *route_;
  const bool clips = configured_ && route.plane.find("FB_DAMAGE_CLIPS") != nullptr;
  const DrmBlob damage(
      card(),
      std::as_bytes(commit.damage.rects()).first(clips ? commit.damage.rects().size_bytes() : 0));
  const DrmBlob timings(card(), std::as_bytes(std::span(&route.timings, configured_ ? 0 : 1)));
  request_.clear();
  if (!configured_) describe_whole_state(timings.id());
  request_.set(route.plane, "FB_ID", commit.framebuffer->id);
  request_.set(route.plane, "FB_DAMAGE_CLIPS", damage.id());
  if (commit.fence && !twins_) request_.set(route.plane, "IN_FENCE_FD", commit.fence.get());
  int out_fence = -1;
  request_.set(route.crtc, "OUT_FENCE_PTR", reinterpret_cast<std::uintptr_t>(&out_fence));
  // An inherited descriptor may hold another process's events, so a token has our process ID.
  const std::uint64_t token = static_cast<std::uint64_t>(getpid()) << 32 | ++card_->commits;
  const int error = request_.commit(card(),
                                    DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT |
                                        (allow_modeset ? DRM_MODE_ATOMIC_ALLOW_MODESET : 0),
                                    token);
  if (error != 0) return error;
  token_ = token;
  out_fence_.reset(out_fence);
  return 0;
}

Result<Screen::Answer> KmsScreen::submit(const Flight& commit) {
  if (twins_) twins_->update(*commit.framebuffer, commit.damage);
  const bool modeset = !configured_ && !route_->takes_over;
  int error = send_commit(commit, modeset);
  if (error == EINVAL && !modeset) {
    configured_ = false;
    error = send_commit(commit, true);
  }
  if (means_not_master(error)) lose_master();
  if (error == EBUSY || means_not_master(error)) return Answer::Busy;
  if (error == ENODEV || error == ENOENT) {
    return fail("{} is gone, or its lease was revoked", card_->name);
  }
  if (error != 0) {
    return fail("{} refuses {}x{} at {:.4g} Hz ({}); choose another mode or format", name(),
                mode().width, mode().height, mode().rate.hertz(), std::strerror(error));
  }
  watch_ = {.since = loop().exact_now(), .may_repeat = configured_};
  if (!configured_) kernel_sequence_.reset();
  lit_ = configured_ = true;
  route_->takes_over = false;
  return Answer::Sent;
}

void KmsScreen::on_flip_event(const drm_event_vblank& event) {
  if (flight() == nullptr || flight()->stage != Flight::Stage::Sent) return;
  if (event.user_data != token_) return;
  out_fence_.reset();
  flip_was_lost_ = false;
  if (route_ && !kernel_sequence_) {
    std::uint64_t unused = 0;
    feedback_ = drmCrtcGetSequence(card(), route_->crtc.id(), &unused, &unused) == 0;
  }
  if (!route_ || !feedback_) return taken();
  count_refresh(event.sequence, Instant(std::chrono::seconds(event.tv_sec) +
                                        std::chrono::microseconds(event.tv_usec)));
  flipped();
}

void KmsScreen::count_refresh(std::uint32_t sequence, Instant time) {
  const RefreshClock& last = last_sample();
  const std::int64_t by_time = last.rate.ticks(time - last.time);
  std::int64_t passed = by_time;
  if (kernel_sequence_) {
    // The kernel's number has 32 bits, so only differences of it mean anything.
    passed = static_cast<std::int32_t>(sequence - *kernel_sequence_);
    // The counter stood still or jumped, as over a suspend.
    if (std::abs(passed - by_time) > 2 + by_time / 100) {
      passed = std::max<std::int64_t>(by_time, 1);
      announce();
    }
  } else {
    passed = std::max(by_time, flight()->refresh - last.refresh);
  }
  set_clock(last.refresh + passed, time);
  kernel_sequence_ = sequence;
}

bool KmsScreen::read_counter() {
  if (!kernel_sequence_) return false;
  const Instant now = loop().exact_now();
  const Duration period = last_sample().period();
  if (now < last_sample().time + period * 7 / 8) return true;
  std::uint64_t sequence = 0;
  std::uint64_t nanoseconds = 0;
  if (drmCrtcGetSequence(card(), route_->crtc.id(), &sequence, &nanoseconds) != 0) return false;
  // While idle, the kernel turns the vblank interrupt off. Until the next one, a driver that cannot
  // read its scan-out position gives an old time, or 0.
  const Instant time{Duration(nanoseconds)};
  if (now - time > period + kStaleSample) return false;
  count_refresh(static_cast<std::uint32_t>(sequence), time);
  return true;
}

Duration KmsScreen::patience() const {
  return kFlipLook;
}

Result<> KmsScreen::on_overdue(const Flight& commit) {
  const Instant now = loop().exact_now();
  if (commit.fence && !has_signalled(commit.fence)) {
    watch_.since = now;
    return {};
  }
  if (out_fence_ && has_signalled(out_fence_)) {
    // It is on screen. By the second look, an event that was on its way would have been read.
    if (std::exchange(watch_.seen_on_screen, true)) {
      flip_was_lost_ = false;
      taken();
    }
    return {};
  }
  // This is refused, and changes nothing, for as long as the kernel still works on the flip.
  if (watch_.may_repeat && route_ && configured_ && now - watch_.since >= kFlipRepeat &&
      send_commit(commit, false) == 0) {
    watch_.may_repeat = false;
    log_warning("{} lost a flip; it was committed again", name());
  }
  if (now - watch_.since < kFlipTimeout) return {};
  if (std::exchange(flip_was_lost_, true)) {
    return fail("{} completes no flips; see the kernel's log", name());
  }
  log_warning("{} did not complete a flip; committing it again", name());
  relight();
  resend();
  return {};
}

void KmsScreen::lose_master() {
  log_warning("another program took {}; waiting to get it back", card_->name);
  master_retry_ = loop().exact_now() + kMasterRetry;
  lit_ = true;  // That program may leave it so.
  set_reachable(false);
  relight();
  loop().set_timer();
}

void KmsScreen::darken() {
  if (!std::exchange(lit_, false)) return;
  request_.clear();
  for (const DrmObject& stray : route_->strays) switch_off_plane(request_, stray);
  switch_off_plane(request_, route_->plane);
  detach_other_connectors();
  request_.set(route_->connector, "CRTC_ID", 0);
  request_.set(route_->crtc, "MODE_ID", 0);
  request_.set(route_->crtc, "ACTIVE", 0);
  const int error = request_.commit(card(), DRM_MODE_ATOMIC_ALLOW_MODESET, 0);
  if (means_not_master(error)) return lose_master();
  if (error != 0) log_warning("cannot switch {} off: {}", name(), std::strerror(error));
  relight();
}

void KmsScreen::settle() {
  if (master_retry_ && loop().exact_now() >= *master_retry_) {
    master_retry_ = loop().exact_now() + kMasterRetry;
    if (drmIsMaster(card()) != 0 || drmSetMaster(card()) == 0) {
      master_retry_.reset();
      set_reachable(route_.has_value());
    }
  }
  if (route_ && !on() && !master_retry_) darken();
}

}  // namespace steadylight::present
