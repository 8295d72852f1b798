#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "render/gles/settings.h"
#include "steadylight/base/result.h"

namespace steadylight::render {

struct DmaBufImage {
  int fd = -1;
  std::uint32_t fourcc = 0;
  int width = 0;
  int height = 0;
  Tiling tiling;
};

/// An OpenGL ES 3 context with no window. It is current on one thread at a time.
class Context {
 public:
  /// Opens the DRM `device` through GBM. With none, EGL picks a driver. It is then current.
  static Result<Context> open(const std::string& device);
  /// Stands for the caller's context, which is current and stays the caller's.
  static Result<Context> borrow_current();
  Context(Context&& other) noexcept;
  ~Context();

  Result<> make_current() const;
  /// Lets another thread make it current.
  void release() const;

  /// The renderer's name and the driver's version.
  const std::string& description() const { return description_; }
  bool is_software() const;
  bool has_gl_extension(std::string_view name) const;
  int max_texture_side() const { return max_texture_side_; }

  /// An EGLImage. It must not outlive the context.
  using Image = std::shared_ptr<void>;
  /// Makes `source` the memory of the bound texture, which may outlive the result. Null if the
  /// driver cannot.
  Image import_into_texture(const DmaBufImage& source) const;
  /// Tells the driver that the bound texture's image has new pixels. A GPU that cannot sample
  /// linear memory reads a tiled copy, which Mesa renews only then.
  void renew_texture(const Image& image) const;
  /// An XRGB8888 buffer from GBM, if the driver can draw with one of `modifiers`.
  std::optional<TiledBuffer> allocate(int width, int height,
                                      std::span<const std::uint64_t> modifiers) const;

  /// Waits for all that was drawn, on a native fence where the driver has them. Fails if the work
  /// was lost, or is not done within `patience`. The context is then stuck: the work may still
  /// happen, and the driver is not called again. A software driver is always waited for.
  Result<> finish(Duration patience);
  bool is_stuck() const;
  Result<> check_for_reset() const;

 private:
  struct Handles;
  explicit Context(std::unique_ptr<Handles> handles);
  static Result<Context> describe(std::unique_ptr<Handles> handles);

  std::unique_ptr<Handles> handles_;
  std::string description_;
  std::string gl_extensions_;
  int max_texture_side_ = 0;
};

}  // namespace steadylight::render
