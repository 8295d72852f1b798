#pragma once

#include <xf86drmMode.h>

#include <array>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "steadylight/base/clock.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/present/output.h"

namespace steadylight::present {

/// A DRM device with two connectors, HDMI-A-1 and HDMI-A-2. It stands in for every ioctl that
/// libdrm and the dumb heap make, refuses what the kernel refuses, and sends flips from a thread.
/// Only one may exist at a time.
class FakeDrm {
 public:
  struct Faults {
    bool no_vblank = false;
    bool no_rgb565 = false;
    bool other_master = false;
    /// The next commits fail with these errors.
    std::vector<int> commit_errors;
    /// So many flips never complete, and so many complete with no event.
    int stuck_flips = 0;
    int lost_events = 0;
    /// The counter's time is 0, as a simple driver's is just after an idle spell.
    bool no_counter_time = false;
    /// Dumb buffers can only be mapped, as on bochs in Linux 6.1.
    bool no_export = false;
    /// kTiled is listed, and refused at the commit.
    bool no_bandwidth = false;
  };
  struct Counts {
    int modesets = 0;
    int commits_allowing_modeset = 0;
    int flips = 0;
    int framebuffers = 0;
    int blobs = 0;
    std::vector<PixelRect> last_damage;
    std::uint32_t restored_framebuffer = 0;
    std::uint32_t restored_connectors = 0;
    std::uint64_t shown_modifier = 0;
    /// How many flips had each first pixel.
    std::map<std::uint32_t, int> colors;
  };
  static constexpr std::uint32_t kSplashFramebuffer = 99;
  /// The planes list this modifier, which has a second plane of compression data.
  static constexpr std::uint64_t kTiled = 0x0100000000000004;

  /// The first connector has a screen. Its refresh counter wraps within a few frames.
  FakeDrm();
  ~FakeDrm();

  static drmModeModeInfo timings(int width, int height, int hertz);
  OutputSettings output_settings() const;
  /// No modes means no screen.
  void plug(int connector, std::vector<drmModeModeInfo> modes);
  /// Lights the first connector from the second CRTC, with a cursor on it.
  void show_splash(const drmModeModeInfo& mode, bool on_both_connectors = false);
  void set_faults(const Faults& faults);
  Counts counts();
  /// A pixel in the first row that a connector scans out. Nothing if it is dark.
  std::optional<std::uint32_t> color(int connector, int x = 0);
  bool cursor_shows();
  bool is_attached(int connector);

  /// The one that exists, or null.
  static inline FakeDrm* current = nullptr;
  /// Nothing if `fd` is not this device. Else 0 or an errno.
  std::optional<int> handle(int fd, unsigned long request, void* argument);
  /// The file that stands for a mapping of `fd` at `offset`, or -1 if `fd` is not this device.
  int file_to_map(int fd, off_t offset);

 private:
  using State = std::map<std::uint32_t, std::map<std::string, std::uint64_t>>;
  struct Flip {
    std::uint32_t framebuffer = 0;
    std::uint64_t token = 0;
    OwnedFd in_fence;
    OwnedFd out_fence;
  };
  struct Crtc {
    std::optional<drmModeModeInfo> mode;
    Instant lit_at;
    std::uint32_t shown = 0;
    std::optional<Flip> pending;

    Duration period() const;
    std::int64_t refreshes() const { return (monotonic_now() - lit_at) / period(); }
  };

  int describe(unsigned long request, void* argument);
  int manage(unsigned long request, void* argument);
  int commit(const drm_mode_atomic& request);
  int check(State& next, int crtc, std::uint32_t flags, bool& modeset);
  void apply(State& next, int crtc, const drm_mode_atomic& request, bool modeset);
  void scan_out();
  void complete(int crtc);

  std::mutex mutex_;
  std::condition_variable changed_;
  bool ending_ = false;
  OwnedFd device_;
  OwnedFd events_;
  Faults faults_;
  Counts counts_;
  State state_;
  std::array<std::vector<drmModeModeInfo>, 2> modes_;
  std::array<Crtc, 2> crtcs_;
  std::uint32_t next_id_ = 100;
  std::map<std::uint32_t, std::string> blobs_;
  std::map<std::uint32_t, OwnedFd> handles_;
  std::map<std::uint32_t, std::pair<drm_mode_fb_cmd2, OwnedFd>> framebuffers_;
  std::thread scanner_;
};

}  // namespace steadylight::present
