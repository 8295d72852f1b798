#include "render/gles/programs.h"

#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "base/file.h"
#include "render/gles/texture.h"

namespace steadylight::render {
namespace {

struct ProgramSource {
  const char* name;
  const char* vertex;
  const char* fragment;
};

constexpr std::array<ProgramSource, 3> kProgramSources{{
#include "render/gles/programs.inc"
}};

/// Starts a file of the cache. Drivers trust what they are given, so it is checked here.
struct CacheHeader {
  std::uint64_t digest;
  std::uint64_t format;
};

constexpr std::size_t kMaxCachedBytes = 64 << 20;

std::uint64_t digest_of(std::string_view bytes) {
  return std::hash<std::string_view>()(bytes);
}

bool is_linked(GLuint program) {
  GLint linked = GL_FALSE;
  gl().glGetProgramiv(program, GL_LINK_STATUS, &linked);
  return linked == GL_TRUE;
}

bool read_cached(GLuint program, const std::string& path) {
  const Result<std::string> file = read_file(path, kMaxCachedBytes);
  if (!file || file->size() <= sizeof(CacheHeader)) return false;
  CacheHeader header{};
  std::memcpy(&header, file->data(), sizeof(header));
  const std::string_view binary = std::string_view(*file).substr(sizeof(header));
  if (header.digest != digest_of(binary)) return false;
  gl().glProgramBinary(program, header.format, binary.data(), binary.size());
  return gl().glGetError() == GL_NO_ERROR && is_linked(program);
}

void write_cached(GLuint program, const std::filesystem::path& path) {
  GLint size = 0;
  gl().glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
  if (size <= 0) return;
  std::string binary(size, '\0');
  GLenum format = 0;
  gl().glGetProgramBinary(program, size, nullptr, &format, binary.data());
  if (gl().glGetError() != GL_NO_ERROR) return;
  const CacheHeader header{digest_of(binary), format};
  binary.insert(0, reinterpret_cast<const char*>(&header), sizeof(header));
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  const std::string draft = fmt::format("{}.{}", path.string(), gettid());
  if (write_file(draft, binary)) std::filesystem::rename(draft, path, ignored);
  std::filesystem::remove(draft, ignored);
}

Result<> compile(GLuint program, const ProgramSource& source) {
  std::string complaints;
  std::array<char, 2048> text{};
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const GLuint shader = gl().glCreateShader(stage);
    gl().glShaderSource(shader, 1, stage == GL_VERTEX_SHADER ? &source.vertex : &source.fragment,
                        nullptr);
    gl().glCompileShader(shader);
    gl().glGetShaderInfoLog(shader, text.size(), nullptr, text.data());
    complaints += text.data();
    gl().glAttachShader(program, shader);
    gl().glDeleteShader(shader);
  }
  gl().glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
  gl().glLinkProgram(program);
  if (is_linked(program)) return {};
  gl().glGetProgramInfoLog(program, text.size(), nullptr, text.data());
  return fail("the driver rejects the {} shader: {}{}", source.name, complaints, text.data());
}

Program with_uniforms(GLuint name) {
  const auto find = [&](const char* uniform) { return gl().glGetUniformLocation(name, uniform); };
  gl().glUseProgram(name);
  GLint unit = 0;
  for (const char* sampler : {"image", "chroma", "layers", "alphas", "paints"})
    gl().glUniform1i(find(sampler), unit++);
  return {name,        find("view"), find("blue_first"), find("image_form"),
          find("yuv"), find("pass"), find("last"),       find("factors")};
}

}  // namespace

Programs::~Programs() {
  for (const Program& program : programs_) gl().glDeleteProgram(program.name);
}

Result<> Programs::load(const Context& context, const std::string& cache_folder,
                        GpuCounts& counts) {
  for (std::size_t i = 0; i < programs_.size(); ++i) {
    const ProgramSource& source = kProgramSources[i];
    const GLuint name = programs_[i].name = gl().glCreateProgram();
    const std::string path =
        fmt::format("{}/{}-{:016x}.program", cache_folder, source.name,
                    digest_of(context.description() + source.vertex + source.fragment));
    if (cache_folder.empty() || !read_cached(name, path)) {
      SL_TRY(compile(name, source));
      ++counts.compiled_programs;
      if (!cache_folder.empty()) write_cached(name, path);
    }
    programs_[i] = with_uniforms(name);
  }
  return {};
}

const Program& Programs::use(ProgramId id) const {
  const Program& program = programs_[static_cast<std::size_t>(id)];
  gl().glUseProgram(program.name);
  return program;
}

}  // namespace steadylight::render
