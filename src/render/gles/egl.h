#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <gbm.h>

#include <vector>

#include "render/gles/context.h"
#include "render/gles/gl.h"

// What the files of Context share.
namespace steadylight::render {

struct Egl : SharedLibrary {
  SL_IMPORT(eglBindAPI);
  SL_IMPORT(eglChooseConfig);
  SL_IMPORT(eglCreateContext);
  SL_IMPORT(eglCreatePbufferSurface);
  SL_IMPORT(eglDestroyContext);
  SL_IMPORT(eglDestroySurface);
  SL_IMPORT(eglGetCurrentContext);
  SL_IMPORT(eglGetCurrentDisplay);
  SL_IMPORT(eglGetDisplay);
  SL_IMPORT(eglGetError);
  SL_IMPORT(eglGetProcAddress);
  SL_IMPORT(eglInitialize);
  SL_IMPORT(eglMakeCurrent);
  SL_IMPORT(eglQueryString);
  SL_IMPORT(eglTerminate);
};

struct Gbm : SharedLibrary {
  SL_IMPORT(gbm_bo_create_with_modifiers);
  SL_IMPORT(gbm_bo_destroy);
  SL_IMPORT(gbm_bo_get_fd);
  SL_IMPORT(gbm_bo_get_handle_for_plane);
  SL_IMPORT(gbm_bo_get_modifier);
  SL_IMPORT(gbm_bo_get_offset);
  SL_IMPORT(gbm_bo_get_plane_count);
  SL_IMPORT(gbm_bo_get_stride_for_plane);
  SL_IMPORT(gbm_create_device);
  SL_IMPORT(gbm_device_destroy);
};

struct Context::Handles {
  static Result<std::unique_ptr<Handles>> load();
  ~Handles();

  void release() const;
  bool has(std::string_view extension) const;
  template <typename Function>
  void find(Function& function, const char* name) const {
    function = reinterpret_cast<Function>(egl->eglGetProcAddress(name));
  }
  Failure failure(std::string_view what) const;

  Result<> open_display(const std::string& device);
  Result<> create_context();
  void find_extensions();
  std::vector<std::uint64_t> drawable_among(std::span<const std::uint64_t> wanted) const;
  /// Sends off all that was drawn. Empty if the driver has no native fences.
  OwnedFd native_fence() const;

  const Egl* egl = nullptr;
  const Gbm* gbm = nullptr;
  OwnedFd node;
  gbm_device* gbm_handle = nullptr;
  EGLDisplay display = EGL_NO_DISPLAY;
  /// None if it is the caller's.
  EGLContext context = EGL_NO_CONTEXT;
  EGLSurface surface = EGL_NO_SURFACE;
  /// The GPU is stuck. Destroying anything would wait for it.
  bool abandoned = false;

  PFNEGLCREATEIMAGEKHRPROC create_image = nullptr;
  PFNEGLDESTROYIMAGEKHRPROC destroy_image = nullptr;
  PFNGLEGLIMAGETARGETTEXTURE2DOESPROC bind_image = nullptr;
  PFNEGLQUERYDMABUFMODIFIERSEXTPROC query_modifiers = nullptr;
  PFNEGLCREATESYNCKHRPROC create_sync = nullptr;
  PFNEGLDESTROYSYNCKHRPROC destroy_sync = nullptr;
  PFNEGLDUPNATIVEFENCEFDANDROIDPROC export_fence = nullptr;
  PFNGLGETGRAPHICSRESETSTATUSEXTPROC reset_status = nullptr;
};

}  // namespace steadylight::render
