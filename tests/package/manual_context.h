#pragma once

// What the manual's C++ fragments take for granted. Each is compiled in a function of its own, in
// the namespace of its page, with all public headers.

#include "render/renderer.h"

namespace steadylight::manual {

extern const Instant deadline;

namespace buffers_md {
using namespace buffers;
void send_to_viewer(OwnedFd token);
}  // namespace buffers_md

namespace cpp_api_md {
using namespace app;
struct State {};
struct Model {};
/// For the fragments that override a method.
struct Base : Reducer<State>, Presenter<State, Model> {};
}  // namespace cpp_api_md

namespace displays_md {
void draw(const PixelView& pixels, int age);
}  // namespace displays_md

namespace external_surfaces_md {
OwnedFd draw(const app::SurfaceBuffer& buffer, Instant time);
}  // namespace external_surfaces_md

namespace gpu_md {
extern const int width, height;
extern const unsigned framebuffer;
extern displaylist::Patch patch;
}  // namespace gpu_md

}  // namespace steadylight::manual
