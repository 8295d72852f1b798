#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "guard/monitor/monitor.h"
#include "steadylight/app/definition.h"
#include "steadylight/render/renderer_kind.h"
#include "support/expectations.h"
#include "support/paths.h"

namespace steadylight::test {

// Layers of a Figma REST file. `more` is further members, each with a comma before it.
std::string figma_fill(std::uint32_t rgb, double alpha = 1);
std::string figma_layer(const std::string& type, const std::string& name, PixelRect box,
                        const std::string& more = "",
                        const std::vector<std::string>& children = {});
/// A ring, which has gaps within its box as a symbol does.
std::string figma_ring(const std::string& name, PixelRect box, std::uint32_t rgb,
                       const std::string& more = "");
/// The set "#page", with one variant of the property "page" for each list of children, and an
/// instance of the first.
struct FigmaPages {
  explicit FigmaPages(const std::vector<std::vector<std::string>>& pages);

  std::string set;
  std::string instance;
  std::string index;
};

/// An app on a design of 240 by 120, with the signals A, B and C.
class SmallApp {
 public:
  SmallApp(const std::vector<std::string>& layers, const std::string& toml,
           const FigmaPages* pages = nullptr, const std::vector<std::string>& components = {});

  const std::string& path() const { return path_; }
  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
  std::string path_;
};

/// A binding that makes a warning of the node.
std::string warning_when(const std::string& node, const std::string& condition,
                         const std::string& more = "");

struct WatchOptions {
  /// By default the design's.
  std::array<int, 2> size{};
  present::Rotation rotation = present::Rotation::None;
  PixelLayout layout = PixelLayout::Argb8888;
  render::RendererKind renderer = render::RendererKind::Cpu;
  /// Its sources play. Otherwise the test sets the signals.
  bool replay = false;
  app::Definition definition;
};

/// An app's engine, renderer and monitor in one process, at 60 Hz on a virtual clock.
class WatchedApp {
 public:
  explicit WatchedApp(const std::string& toml_path, WatchOptions options = {});
  ~WatchedApp();

  void set(std::string_view signal, std::optional<double> value);
  /// Makes frames for that long, or until a verdict. Gives its message, or "".
  std::string run(double seconds);
  void restart_renderer();
  void restart_monitor();
  /// The monitor looks at the signals, and the renderer does not.
  void wake_monitor();

  Instant now() const;
  const signals::Catalogue& catalogue() const;
  const guard::LampBoard& board() const;
  /// How many nodes of telltales the monitor has a stencil for.
  int watched_lamps() const;
  /// The renderer's last frame, upright. Argb8888 only.
  const Pixmap& picture() const;

  /// Changes a copy of each frame on its way to the display.
  std::function<void(Pixmap&)> tamper;
  /// The renderer does nothing.
  bool hung = false;
  /// It makes a frame only every so many refreshes, and shows it at the end of them.
  int refreshes_per_frame = 1;
  std::optional<guard::Verdict> verdict;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

void fill_pixels(Pixmap& picture, const PixelRect& box, std::uint32_t pixel);
void copy_pixels(const Pixmap& from, const PixelRect& box, Pixmap& to);

}  // namespace steadylight::test
