#pragma once

#include <array>
#include <string>

#include "render/gles/context.h"
#include "render/gles/gl.h"
#include "render/gles/settings.h"

namespace steadylight::render {

/// Blend does all that Paint does. It is larger, so only passes with a blend mode use it.
enum class ProgramId : std::uint8_t { Paint, Blend, Filter };

/// A linked program, and where its uniforms are.
struct Program {
  GLuint name = 0;
  GLint view = -1;
  GLint blue_first = -1;
  GLint image_form = -1;
  GLint yuv = -1;
  GLint pass = -1;
  GLint last = -1;
  GLint factors = -1;
};

/// All the programs there are.
class Programs {
 public:
  Programs() = default;
  Programs(const Programs&) = delete;
  Programs& operator=(const Programs&) = delete;
  ~Programs();

  /// Takes each from `cache_folder`, or compiles it and puts it there. A cache that cannot be read
  /// or written only costs time.
  Result<> load(const Context& context, const std::string& cache_folder, GpuCounts& counts);
  const Program& use(ProgramId id) const;

 private:
  std::array<Program, 3> programs_;
};

}  // namespace steadylight::render
