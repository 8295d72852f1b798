#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <dlfcn.h>

#include <functional>
#include <string>

#include "fake_gpu.h"

#define NEXT(name) reinterpret_cast<decltype(&::name)>(dlsym(RTLD_NEXT, #name))

namespace steadylight::test {

/// Whether the file of words has this one.
bool told(const std::string& word);

EGLImageKHR create_image(EGLDisplay, EGLContext context, EGLenum target, EGLClientBuffer,
                         const EGLint* list);
EGLBoolean destroy_image(EGLDisplay, EGLImageKHR image);
void bind_image(GLenum, void* image);
EGLBoolean query_modifiers(EGLDisplay, EGLint format, EGLint most, EGLuint64KHR* modifiers,
                           EGLBoolean* external_only, EGLint* count);
/// Returns the step that puts what was drawn into the target's memory, if that was imported.
std::function<void()> take_frame(bool garbage);

}  // namespace steadylight::test
