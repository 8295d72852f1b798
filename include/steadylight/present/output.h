#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/present/display.h"

namespace steadylight::present {

/// Auto is a window if there is a desktop, else KMS. It is never Virtual.
enum class OutputKind : std::uint8_t { Auto, Kms, Window, Virtual };

/// Reads "auto", "kms", "window" or "virtual".
Result<OutputKind> parse_output_kind(std::string_view name);
std::string_view name_of(OutputKind kind);

struct DisplaySettings {
  /// The size of the content. A window starts at it, and a display with no size of its own has it.
  int width = 1920;
  int height = 720;
  /// Such as "HDMI-A-1". Empty takes the first free one with a screen. KMS only.
  std::string connector;
  /// "1920x720" or "1920x720@60". Add " custom" for one that the screen does not list.
  std::string mode;
  PixelLayout layout = PixelLayout::Argb8888;
};

/// Whether the mode is well written, and the size is within the limits.
Result<> check_mode(const DisplaySettings& settings);

struct OutputSettings {
  OutputKind kind = OutputKind::Auto;
  std::vector<DisplaySettings> displays = std::vector<DisplaySettings>(1);
  /// Such as "/dev/dri/card1". Empty takes the first that has a screen. KMS only.
  std::string device;
  /// An open DRM master or lease to use in place of `device`. It is borrowed.
  std::optional<int> device_fd;
  std::string window_title = "steadylight";
  /// Time starts at 0, just before refresh 0, and moves only in Output::wait. Virtual only.
  bool virtual_clock = false;
};

struct OutputEvent {
  enum class Kind : std::uint8_t {
    KeyDown,
    KeyUp,
    /// The display has a new mode, or is visible again. It needs a frame.
    Changed,
    /// The display is no longer visible.
    Hidden,
    /// The user closed the window.
    Closed,
  };
  Kind kind = Kind::Changed;
  std::size_t display = 0;
  /// In lower case: "a", "1", "left", "space", "return", "escape", "f1".
  std::string key;
};

/// A DRM device, desktop windows or virtual displays. It starts no thread. One thread uses it, its
/// displays and their swap chains, and the chains are destroyed first.
class Output {
 public:
  virtual ~Output() = default;

  virtual OutputKind kind() const = 0;
  /// There is one for each of OutputSettings::displays, plugged in or not.
  virtual Display& display(std::size_t index) = 0;
  virtual std::size_t display_count() const = 0;
  virtual Instant now() const = 0;

  /// Readable when `dispatch` has work. It stays quiet while no present waits.
  virtual int fd() const = 0;
  /// Completes flips, commits presents that are due, and queues events. Never blocks. After an
  /// error the output is lost.
  virtual Result<> dispatch() = 0;
  /// Sleeps until there is work or until `deadline`, then dispatches. The virtual clock jumps
  /// there.
  virtual Result<> wait(Instant deadline) = 0;
  virtual std::optional<OutputEvent> next_event() = 0;
  /// Looks for screens that came or went. KMS does so by itself on the kernel's hot-plug events,
  /// which a container may not get.
  virtual void rescan() {}
};

/// Each failure says what to do about it. With kind Kms, a missing screen is logged and waited for.
/// A window lives in a child process, so that the desktop's libraries and threads stay out of this
/// one; open it before starting threads.
Result<std::unique_ptr<Output>> open_output(const OutputSettings& settings);

}  // namespace steadylight::present
