#include "car.h"

#include <array>

namespace {

// A part is a box whose top may be drawn in. Its 36 corners come from their numbers.
constexpr const char* kVertexShader = R"(#version 300 es
uniform vec4 part[3];  // The centre and the taper; half the size; the colour.
uniform vec2 view;     // The angle and the aspect.
out vec3 position;
void main() {
  int face = gl_VertexID / 6;
  int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
  vec3 unit = vec3(face & 1, corner & 1, corner >> 1) * 2.0 - 1.0;
  unit = face < 2 ? unit : face < 4 ? unit.yxz : unit.yzx;
  if (unit.y > 0.0) unit.xz *= 1.0 - part[0].w * vec2(1, 0.4);
  position = part[0].xyz + unit * part[1].xyz;
  position.xz = mat2(cos(view.x), sin(view.x), -sin(view.x), cos(view.x)) * position.xz;
  position.yz = mat2(0.94, 0.34, -0.34, 0.94) * position.yz;
  float depth = 8.0 - position.z;
  gl_Position = vec4(position.xy * vec2(3.8 / view.y, -3.8), 2.0 * depth - 12.0, depth);
})";

constexpr const char* kFragmentShader = R"(#version 300 es
precision highp float;
uniform vec4 part[3];
in vec3 position;
out vec4 color;
void main() {
  vec3 normal = normalize(cross(dFdy(position), dFdx(position)));
  color = vec4(part[2].rgb * (0.6 + 0.4 * dot(normal, normalize(vec3(-1, 3, 2)))), 1);
})";

using Part = std::array<float, 12>;

constexpr Part wheel(float x, float z) {
  return {x, -0.5F, z, 0, 0.33F, 0.3F, 0.12F, 0, 0.15F, 0.15F, 0.17F, 0};
}

constexpr std::array kParts{
    Part{0, -0.2F, 0, 0.06F, 2.1F, 0.3F, 0.9F, 0, 0.24F, 0.55F, 1, 0},
    Part{-0.25F, 0.35F, 0, 0.35F, 1.3F, 0.25F, 0.82F, 0, 0.75F, 0.87F, 1, 0},
    wheel(1.3F, 0.82F),
    wheel(1.3F, -0.82F),
    wheel(-1.3F, 0.82F),
    wheel(-1.3F, -0.82F)};

}  // namespace

GLuint make_car_program() {
  const GLuint program = glCreateProgram();
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, stage == GL_VERTEX_SHADER ? &kVertexShader : &kFragmentShader,
                   nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  return program;
}

void draw_car(GLuint program, float seconds, float aspect) {
  glEnable(GL_DEPTH_TEST);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUseProgram(program);
  glUniform2f(glGetUniformLocation(program, "view"), 0.6F + seconds * 0.8F, aspect);
  for (const Part& part : kParts) {
    glUniform4fv(glGetUniformLocation(program, "part"), 3, part.data());
    glDrawArrays(GL_TRIANGLES, 0, 36);
  }
}
