// How the fake is found, what it says of itself, its fences and its faults.
#include "driver.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <iterator>
#include <map>
#include <string_view>
#include <thread>
#include <utility>

namespace steadylight::test {
namespace {

bool has_unflushed_draws = false;
bool has_error = false;
/// The one fence that can exist at a time. It has a descriptor once it has been flushed.
struct {
  bool created = false;
  int fd = -1;
} native_sync;

struct SwSyncFence {
  std::uint32_t value = 1;
  std::array<char, 32> name{};
  std::int32_t fd = -1;
};

/// A real sync file where the kernel has sw_sync, and the step that signals it.
std::pair<int, std::function<void()>> make_fence() {
  const int timeline = open("/sys/kernel/debug/sync/sw_sync", O_RDWR | O_CLOEXEC);
  if (SwSyncFence fence; ioctl(timeline, _IOWR('W', 0, SwSyncFence), &fence) == 0) {
    return {fence.fd, [timeline] {
              const std::uint32_t step = 1;
              // A timeline that closes signals what it still holds with an error.
              if (!told("fence_error")) ioctl(timeline, _IOW('W', 1, std::uint32_t), &step);
              close(timeline);
            }};
  }
  const int event = eventfd(0, EFD_CLOEXEC);
  return {dup(event), [event] {
            eventfd_write(event, 1);
            close(event);
          }};
}

void flush_frame(const std::function<void()>& signal) {
  has_unflushed_draws = false;
  glFinish();
  const auto store =
      take_frame(told("reset") || told("out_of_memory") || told("fence_error") || told("stuck"));
  const auto finish = [store, signal, stuck = told("stuck")](int delay) {
    std::this_thread::sleep_for(std::chrono::milliseconds(delay));
    store();
    if (!stuck) signal();
  };
  told("slow") ? std::thread(finish, 30).detach() : finish(0);
}

EGLSyncKHR create_sync(EGLDisplay, EGLenum type, const EGLint*) {
  if (type != EGL_SYNC_NATIVE_FENCE_ANDROID || std::exchange(native_sync.created, true))
    std::abort();
  return &native_sync;
}

EGLint export_fence(EGLDisplay, EGLSyncKHR) {
  return dup(native_sync.fd);
}

EGLBoolean destroy_sync(EGLDisplay, EGLSyncKHR) {
  close(std::exchange(native_sync, {}).fd);
  return EGL_TRUE;
}

GLenum reset_status() {
  constexpr GLenum kGuiltyContextReset = 0x8253;
  return told("reset") ? kGuiltyContextReset : GL_NO_ERROR;
}

EGLDisplay platform_display(EGLenum, void*, const EGLint*) {
  return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
}

}  // namespace

bool told(const std::string& word) {
  const char* path = std::getenv("FAKE_GPU");
  std::ifstream file(path != nullptr ? path : "");
  return std::count(std::istream_iterator<std::string>(file), {}, word) != 0;
}

}  // namespace steadylight::test

using namespace steadylight::test;

// NOLINTBEGIN(readability-identifier-naming)
/// What this library does not define is then found in those that it links.
void* dlopen(const char* name, int flags) noexcept {
  const std::string_view wanted = name != nullptr ? name : "";
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&told), &self);
  const bool ours =
      wanted == "libEGL.so.1" || wanted == "libGLESv2.so.2" || wanted == "libgbm.so.1";
  return NEXT(dlopen)(ours ? self.dli_fname : name, flags);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* name) {
  const auto any = [](auto* function) { return reinterpret_cast<void (*)()>(function); };
  const std::map<std::string_view, void (*)()> own{
      {"eglCreateImageKHR", any(create_image)},
      {"eglCreateSyncKHR", any(create_sync)},
      {"eglDestroyImageKHR", any(destroy_image)},
      {"eglDestroySyncKHR", any(destroy_sync)},
      {"eglDupNativeFenceFDANDROID", any(export_fence)},
      {"eglGetPlatformDisplayEXT", any(platform_display)},
      {"eglQueryDmaBufModifiersEXT", any(query_modifiers)},
      {"glEGLImageTargetTexture2DOES", any(bind_image)},
      {"glGetGraphicsResetStatusKHR", any(reset_status)}};
  return own.contains(name) ? own.at(name) : NEXT(eglGetProcAddress)(name);
}

const char* eglQueryString(EGLDisplay display, EGLint name) {
  if (display == EGL_NO_DISPLAY || name != EGL_EXTENSIONS)
    return NEXT(eglQueryString)(display, name);
  static std::string list;
  list = "EGL_EXT_image_dma_buf_import EGL_EXT_image_dma_buf_import_modifiers";
  if (!told("no_surfaceless")) list += " EGL_KHR_surfaceless_context";
  if (!told("no_native_fences")) list += " EGL_ANDROID_native_fence_sync";
  return list.c_str();
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read,
                          EGLContext context) {
  if (context != EGL_NO_CONTEXT && draw == EGL_NO_SURFACE && told("no_surfaceless"))
    return EGL_FALSE;
  return NEXT(eglMakeCurrent)(display, draw, read, context);
}

const GLubyte* glGetString(GLenum name) {
  const char* own = name == GL_RENDERER                 ? "Fake GPU"
                    : name == GL_EXTENSIONS             ? "GL_KHR_robustness GL_OES_EGL_image"
                    : name == GL_VERSION && told("es2") ? "OpenGL ES 2.0"
                                                        : nullptr;
  return own != nullptr ? reinterpret_cast<const GLubyte*>(own) : NEXT(glGetString)(name);
}

GLenum glGetError() {
  return std::exchange(has_error, false) ? GL_OUT_OF_MEMORY : NEXT(glGetError)();
}

void glDrawArraysInstanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
  while (told("hang")) pause();
  if (told("crash")) raise(SIGSEGV);
  has_error = told("out_of_memory");
  has_unflushed_draws = true;
  NEXT(glDrawArraysInstanced)(mode, first, count, instances);
}

void glFlush() {
  if (!native_sync.created) return;
  const auto [fd, signal] = make_fence();
  native_sync.fd = fd;
  flush_frame(signal);
}

GLenum glClientWaitSync(GLsync sync, GLbitfield flags, GLuint64 timeout) {
  flush_frame([] {});
  return told("stuck") ? GL_TIMEOUT_EXPIRED : NEXT(glClientWaitSync)(sync, flags, timeout);
}

/// Draws that nobody waited for still happen.
void glDeleteFramebuffers(GLsizei count, const GLuint* framebuffers) {
  if (has_unflushed_draws && told("out_of_memory")) flush_frame([] {});
  NEXT(glDeleteFramebuffers)(count, framebuffers);
}
// NOLINTEND(readability-identifier-naming)
