#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "steadylight/base/owned_fd.h"
#include "steadylight/base/result.h"

namespace steadylight::render {

/// One plane of a linear dma-buf.
struct DmaBufPlane {
  int fd = -1;
  std::uint32_t fourcc = 0;
  int width = 0;
  int height = 0;
  int stride = 0;
  int offset = 0;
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

  /// Makes the plane the memory of the bound texture. False if the driver cannot.
  bool import_into_texture(const DmaBufPlane& plane) const;
  /// Sends off all that was drawn, and returns a fence for it. Where the driver has no native
  /// fences, it waits and returns none.
  OwnedFd finish_with_fence() const;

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
