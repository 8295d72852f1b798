// A 3D engine in a process of its own. It draws the node "#cluster/3d-car" of a running app.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <cstdio>
#include <vector>

#include "car.h"
#include "steadylight/app/surface_producer.h"

namespace {

using namespace steadylight;

constexpr int kWidth = 640;
constexpr int kHeight = 400;
constexpr int kSamples = 4;
constexpr buffers::Format kFormat = buffers::Format::Abgr8888;

template <typename Function>
Function extension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

Result<EGLDisplay> open_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  const std::array<EGLint, 3> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, version.data());
  if (context == nullptr || eglMakeCurrent(display, nullptr, nullptr, context) == EGL_FALSE)
    return fail("there is no OpenGL ES 3.0 driver");
  return display;
}

GLuint new_framebuffer() {
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  return name;
}

/// It is left bound.
void attach_renderbuffer(GLenum place, GLenum format, int samples) {
  GLuint name = 0;
  glGenRenderbuffers(1, &name);
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, kWidth, kHeight);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, name);
}

/// Where the samples are resolved to: the pool's buffer itself, if a GPU can import it.
struct Target {
  Target(EGLDisplay display, const app::SurfaceBuffer& buffer) : framebuffer(new_framebuffer()) {
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    const std::array<std::array<EGLAttrib, 2>, 7> plane{
        {{EGL_WIDTH, kWidth},
         {EGL_HEIGHT, kHeight},
         {EGL_LINUX_DRM_FOURCC_EXT, static_cast<EGLAttrib>(kFormat)},
         {EGL_DMA_BUF_PLANE0_FD_EXT, buffer.memory.fd.get()},
         {EGL_DMA_BUF_PLANE0_OFFSET_EXT, 0},
         {EGL_DMA_BUF_PLANE0_PITCH_EXT, buffer.stride},
         {EGL_NONE, 0}}};
    EGLImage image =
        eglCreateImage(display, nullptr, EGL_LINUX_DMA_BUF_EXT, nullptr, plane[0].data());
    imported = image != EGL_NO_IMAGE;
    if (!imported) return;
    extension<void (*)(GLenum, EGLImage)>("glEGLImageTargetRenderbufferStorageOES")(GL_RENDERBUFFER,
                                                                                    image);
  }

  GLuint framebuffer;
  bool imported = false;
};

/// Returns the fence of the frame, or none if it is finished.
Result<OwnedFd> finish(EGLDisplay display, const Target& target, const app::SurfaceBuffer& buffer) {
  if (!target.imported) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target.framebuffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, buffer.stride / 4);
    SL_TRY(buffer.mapping.begin_access());
    glReadPixels(0, 0, kWidth, kHeight, GL_RGBA, GL_UNSIGNED_BYTE, buffer.mapping.bytes().data());
    SL_TRY(buffer.mapping.end_access());
    return OwnedFd();
  }
  EGLSync sync = eglCreateSync(display, EGL_SYNC_NATIVE_FENCE_ANDROID, nullptr);
  if (sync == EGL_NO_SYNC) {
    glFinish();
    return OwnedFd();
  }
  glFlush();
  OwnedFd fence(
      extension<PFNEGLDUPNATIVEFENCEFDANDROIDPROC>("eglDupNativeFenceFDANDROID")(display, sync));
  eglDestroySync(display, sync);
  return fence;
}

Result<> run() {
  SL_TRY_ASSIGN(EGLDisplay display, open_context());
  const GLuint program = make_car_program();
  const GLuint multisampled = new_framebuffer();
  attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, kSamples);
  attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, kSamples);
  glViewport(0, 0, kWidth, kHeight);

  const app::SurfaceRequest request{.tag = "#cluster/3d-car",
                                    .width = kWidth,
                                    .height = kHeight,
                                    .format = kFormat,
                                    .usage = buffers::Usage::GpuColorAttachment};
  SL_TRY_ASSIGN(auto producer, app::SurfaceProducer::connect(request, Instant::max()));
  std::vector<Target> targets;
  for (const app::SurfaceBuffer& buffer : producer.buffers()) targets.emplace_back(display, buffer);

  for (std::optional<Instant> first;;) {
    SL_TRY_ASSIGN(const app::SurfaceBuffer* buffer, producer.acquire(Instant::max()));
    SL_TRY_ASSIGN(const auto start, producer.wait_for_start(Instant::max()));
    if (!first) first = start->target.time;
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    draw_car(program, to_seconds(start->target.time - *first), float{kWidth} / kHeight);
    const Target& target = targets[buffer->index];
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
    glBlitFramebuffer(0, 0, kWidth, kHeight, 0, 0, kWidth, kHeight, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    SL_TRY_ASSIGN(const OwnedFd fence, finish(display, target, *buffer));
    SL_TRY(producer.submit(*buffer, fence.get()));
  }
}

}  // namespace

int main() {
  fmt::print(stderr, "car_3d: {}\n", run().error().message);
  return 1;
}
