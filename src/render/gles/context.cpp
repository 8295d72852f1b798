#include "render/gles/context.h"

#include <drm.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/matching_paths.h"
#include "base/sync_file.h"
#include "base/unix_socket.h"
#include "render/gles/egl.h"
#include "render/gles/gpu.h"

namespace steadylight::render {

namespace {

Result<const Gl*> load_gl() {
  return load_library<Gl>("libGLESv2.so.2");
}

bool lists(const char* names, std::string_view name) {
  return names != nullptr &&
         fmt::format(" {} ", names).find(fmt::format(" {} ", name)) != std::string::npos;
}

std::string gl_string(GLenum name) {
  const GLubyte* text = gl().glGetString(name);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

}  // namespace

const Gl& gl() {
  static const Gl* const table = *load_gl();
  return *table;
}

std::vector<std::string> find_render_nodes() {
  return matching_paths("/dev/dri/renderD*");
}

Result<std::unique_ptr<Context::Handles>> Context::Handles::load() {
  auto handles = std::make_unique<Handles>();
  SL_TRY_ASSIGN(handles->egl, load_library<Egl>("libEGL.so.1"));
  SL_TRY(load_gl());
  return handles;
}

Context::Handles::~Handles() {
  if (abandoned) {
    std::ignore = node.release();
    return;
  }
  if (context != EGL_NO_CONTEXT) {
    release();
    egl->eglDestroyContext(display, context);
  }
  if (surface != EGL_NO_SURFACE) egl->eglDestroySurface(display, surface);
  // Any other display is shared by the whole process.
  if (gbm_handle == nullptr) return;
  egl->eglTerminate(display);
  gbm->gbm_device_destroy(gbm_handle);
}

void Context::Handles::release() const {
  if (context != EGL_NO_CONTEXT && egl->eglGetCurrentContext() == context)
    egl->eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

bool Context::Handles::has(std::string_view extension) const {
  return lists(egl->eglQueryString(display, EGL_EXTENSIONS), extension);
}

Failure Context::Handles::failure(std::string_view what) const {
  return fail("{} (EGL error {:#x})", what, egl->eglGetError());
}

Result<> Context::Handles::open_display(const std::string& device) {
  PFNEGLGETPLATFORMDISPLAYEXTPROC platform_display = nullptr;
  find(platform_display, "eglGetPlatformDisplayEXT");
  if (!device.empty()) {
    if (platform_display == nullptr) return fail("this EGL cannot open {}", device);
    SL_TRY_ASSIGN(gbm, load_library<Gbm>("libgbm.so.1"));
    node = OwnedFd(::open(device.c_str(), O_RDWR | O_CLOEXEC));
    if (!node) return fail_errno(device);
    // The first to open a card becomes its master, and would keep the supervisor from the screen.
    ioctl(node.get(), DRM_IOCTL_DROP_MASTER, 0);
    gbm_handle = gbm->gbm_create_device(node.get());
    if (gbm_handle == nullptr) return fail("{}: GBM has no driver for it", device);
    display = platform_display(EGL_PLATFORM_GBM_KHR, gbm_handle, nullptr);
  } else if (platform_display != nullptr && has("EGL_MESA_platform_surfaceless")) {
    display = platform_display(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  } else {
    display = egl->eglGetDisplay(EGL_DEFAULT_DISPLAY);
  }
  if (egl->eglInitialize(display, nullptr, nullptr) == EGL_FALSE)
    return failure("EGL finds no driver");
  return {};
}

Result<> Context::Handles::create_context() {
  const bool needs_surface = !has("EGL_KHR_surfaceless_context");
  const std::array<EGLint, 5> wanted{EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE,
                                     needs_surface ? EGL_PBUFFER_BIT : 0, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  egl->eglBindAPI(EGL_OPENGL_ES_API);
  egl->eglChooseConfig(display, wanted.data(), &config, 1, &count);
  if (count == 0) return fail("the driver has no OpenGL ES 3.0");
  // With this, a reset of the GPU is reported, and the CPU can take over.
  const bool robust = has("EGL_EXT_create_context_robustness");
  const std::array<EGLint, 5> attributes{
      EGL_CONTEXT_CLIENT_VERSION, 3,
      robust ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT : EGL_NONE,
      EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE};
  context = egl->eglCreateContext(display, config, EGL_NO_CONTEXT, attributes.data());
  if (context == EGL_NO_CONTEXT) return failure("cannot create an OpenGL ES 3.0 context");
  const std::array<EGLint, 5> one_pixel{EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
  if (needs_surface) surface = egl->eglCreatePbufferSurface(display, config, one_pixel.data());
  if (egl->eglMakeCurrent(display, surface, surface, context) == EGL_FALSE)
    return failure("cannot use the OpenGL ES context");
  return {};
}

void Context::Handles::find_extensions() {
  if (has("EGL_EXT_image_dma_buf_import")) {
    if (has("EGL_EXT_image_dma_buf_import_modifiers"))
      find(query_modifiers, "eglQueryDmaBufModifiersEXT");
    find(create_image, "eglCreateImageKHR");
    find(destroy_image, "eglDestroyImageKHR");
    find(bind_image, "glEGLImageTargetTexture2DOES");
  }
  if (has("EGL_ANDROID_native_fence_sync")) {
    find(create_sync, "eglCreateSyncKHR");
    find(destroy_sync, "eglDestroySyncKHR");
    find(export_fence, "eglDupNativeFenceFDANDROID");
  }
}

Context::Context(std::unique_ptr<Handles> handles) : handles_(std::move(handles)) {}
Context::Context(Context&& other) noexcept = default;
Context::~Context() = default;

Result<Context> Context::open(const std::string& device) {
  SL_TRY_ASSIGN(auto handles, Handles::load());
  SL_TRY(handles->open_display(device));
  SL_TRY(handles->create_context());
  return describe(std::move(handles));
}

Result<Context> Context::borrow_current() {
  SL_TRY_ASSIGN(auto handles, Handles::load());
  handles->display = handles->egl->eglGetCurrentDisplay();
  if (handles->display == EGL_NO_DISPLAY) return fail("no EGL context is current");
  return describe(std::move(handles));
}

Result<Context> Context::describe(std::unique_ptr<Handles> handles) {
  handles->find_extensions();
  Context context(std::move(handles));
  const std::string version = gl_string(GL_VERSION);
  context.description_ = fmt::format("{}, {}", gl_string(GL_RENDERER), version);
  if (!version.starts_with("OpenGL ES 3"))
    return fail("{} is not OpenGL ES 3.0 or later", context.description_);
  context.gl_extensions_ = gl_string(GL_EXTENSIONS);
  Handles& own = *context.handles_;
  if (context.has_gl_extension("GL_KHR_robustness")) {
    own.find(own.reset_status, "glGetGraphicsResetStatusKHR");
  } else if (context.has_gl_extension("GL_EXT_robustness")) {
    own.find(own.reset_status, "glGetGraphicsResetStatusEXT");
  }
  gl().glGetIntegerv(GL_MAX_TEXTURE_SIZE, &context.max_texture_side_);
  return context;
}

Result<> Context::make_current() const {
  const Handles& own = *handles_;
  if (own.abandoned) return fail("the GPU is stuck");
  if (own.context == EGL_NO_CONTEXT || own.egl->eglGetCurrentContext() == own.context) return {};
  if (own.egl->eglMakeCurrent(own.display, own.surface, own.surface, own.context) == EGL_FALSE)
    return own.failure("the OpenGL ES context is lost");
  return {};
}

void Context::release() const {
  handles_->release();
}

bool Context::is_software() const {
  constexpr std::array kNames{"llvmpipe", "softpipe", "SwiftShader", "Software Rasterizer"};
  return std::any_of(kNames.begin(), kNames.end(), [&](const char* name) {
    return description_.find(name) != std::string::npos;
  });
}

bool Context::has_gl_extension(std::string_view name) const {
  return lists(gl_extensions_.c_str(), name);
}

OwnedFd Context::Handles::native_fence() const {
  EGLSyncKHR sync = create_sync != nullptr
                        ? create_sync(display, EGL_SYNC_NATIVE_FENCE_ANDROID, nullptr)
                        : EGL_NO_SYNC_KHR;
  if (sync == EGL_NO_SYNC_KHR) return {};
  gl().glFlush();  // Only now does it get a descriptor.
  OwnedFd fence(export_fence(display, sync));
  destroy_sync(display, sync);
  return fence;
}

Result<> Context::finish(Duration patience) {
  bool in_time = true;
  if (const OwnedFd fence = handles_->native_fence()) {
    in_time = wait_for(fence.get(), POLLIN, monotonic_now() + patience).value_or(false);
    if (in_time && signalled_an_error(fence.get()))
      return fail("the kernel dropped a frame's work");
  } else if (is_software()) {
    gl().glFinish();
  } else {
    GLsync sync = gl().glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    in_time = gl().glClientWaitSync(sync, GL_SYNC_FLUSH_COMMANDS_BIT, patience.count()) !=
              GL_TIMEOUT_EXPIRED;
    gl().glDeleteSync(sync);
  }
  if (in_time) return check_for_reset();
  release();
  handles_->abandoned = true;
  return fail("it has not finished a frame in {:.0f} ms", 1000 * to_seconds(patience));
}

bool Context::is_stuck() const {
  return handles_->abandoned;
}

/// Mesa gives no GL error for a reset until this has been asked.
Result<> Context::check_for_reset() const {
  if (handles_->reset_status != nullptr && handles_->reset_status() != GL_NO_ERROR)
    return fail("it was reset");
  return {};
}

}  // namespace steadylight::render
