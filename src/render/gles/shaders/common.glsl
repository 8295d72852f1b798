#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;

// Colours are premultiplied levels from 0 to 255, and are rounded wherever the CPU's kernels round.
// A weight is 32767 for 1.

vec4 levels_at(sampler2D picture, ivec2 at) {
  return floor(texelFetch(picture, at, 0) * 255.0 + 0.5);
}

vec4 levels_of(uint argb) {
  return vec4((uvec4(argb) >> uvec4(16, 8, 0, 24)) & 255u);
}

float weight_of_level(float level) {
  return floor(level * 128.5);
}

vec4 scaled(vec4 color, float weight) {
  return floor(color * (weight / 32768.0) + 0.5);
}

vec4 mixed(vec4 from, vec4 to, float weight) {
  return from + scaled(to - from, weight);
}

// Where an element of a stream lies in its texture.
ivec2 stream_place(uint index) {
  return ivec2(index & 2047u, index >> 11);
}

ivec2 unpacked(uint place) {
  return ivec2(place & 0xffffu, place >> 16);
}
