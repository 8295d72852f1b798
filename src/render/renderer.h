#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "displaylist/patch.h"
#include "render/gles/settings.h"
#include "render/limits.h"
#include "steadylight/base/color.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/base/pixels.h"
#include "steadylight/render/renderer_kind.h"

namespace steadylight::render {

struct RendererSettings {
  RendererKind kind = RendererKind::Auto;
  int width = 0;
  int height = 0;
  /// What lies under the display list.
  Color background;
  /// Counts the calling thread.
  int threads = 1;
  GpuSettings gpu = GpuSettings::from_environment();
  /// Lets Auto hand over to a software driver, which is slower than the CPU renderer.
  bool auto_accepts_software = false;
};

/// Holds a display list and keeps buffers up to date with it, on the CPU or the GPU. If the GPU
/// fails, that is logged, and the CPU draws that frame and all later ones. The calls that it shares
/// with CpuRenderer are described there. After it is created, one thread makes all calls.
class Renderer {
 public:
  /// Fails only for Gles, if there is no driver.
  static Result<Renderer> create(const RendererSettings& settings);
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  void apply(displaylist::Patch& patch);
  void resize(int width, int height);
  bool prepare();
  /// `fd` is the file that `target` maps, if there is one. Returns a fence that becomes readable
  /// when the frame is finished, or none if it is finished already.
  OwnedFd draw(const PixelView& target, int age, int fd = -1);
  /// Needs Gles in the caller's context. It only queues the GL commands.
  Result<> draw(const Framebuffer& target);

  std::int64_t damaged_pixels() const;
  void damaged_rects(std::size_t limit, std::vector<PixelRect>& rects) const;
  /// Empty while the CPU draws.
  std::optional<GpuCounts> gpu_counts() const;

 private:
  struct State;
  explicit Renderer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace steadylight::render
