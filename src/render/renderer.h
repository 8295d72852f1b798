#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "displaylist/patch.h"
#include "render/gles/settings.h"
#include "render/limits.h"
#include "steadylight/base/color.h"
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

  /// For a renderer that was created as Cpu: does what `create` does for `kind`. The driver may
  /// start threads. `in_driver` is true while the driver starts, draws or is waited for, and for
  /// good after a failed `draw`; in shared memory it tells another process what to blame for our
  /// end.
  Result<> start_gpu(RendererKind kind, std::atomic<bool>* in_driver = nullptr);

  void apply(displaylist::Patch& patch);
  void resize(int width, int height);
  bool prepare();
  /// `fd` is the file that `target` maps, if there is one. Returns when the frame is finished. It
  /// fails only if a stuck GPU may still write that file, which must then never be shown.
  Result<> draw(const PixelView& target, int age, int fd = -1);
  /// A buffer of the picture's size. Empty while the CPU draws, or if the GPU has none of
  /// `modifiers`.
  std::optional<TiledBuffer> make_tiled_buffer(std::span<const std::uint64_t> modifiers);
  /// Fails if the GPU has, since the CPU cannot draw into it.
  Result<> draw(const TiledBuffer& target, int age);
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
