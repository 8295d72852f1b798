// One run of cells. The attributes are those of Quad, in batch.h.
layout(location = 0) in uvec4 head;
layout(location = 1) in uvec4 tail;

uniform usampler2D paints;
// From pixels to clip space: the scale, then the offset.
uniform vec4 view;

out vec2 within;
flat out uvec4 quad_head;
flat out uvec4 quad_tail;
flat out vec4 paint_axes;
flat out vec4 paint_shift;
flat out vec4 paint_rest;

vec4 paint_word(uint index) {
  return uintBitsToFloat(texelFetch(paints, stream_place(tail.y + index), 0));
}

void main() {
  within = vec2(uvec2(gl_VertexID & 1, gl_VertexID >> 1) * uvec2(head.z & 0xffffu, 4));
  gl_Position = vec4((vec2(unpacked(head.x)) + within) * view.xy + view.zw, 0, 1);
  quad_head = head;
  quad_tail = tail;
  uint kind = head.z >> 16 & 15u;
  bool has_paint = kind == 1u || kind == 2u;
  paint_axes = has_paint ? paint_word(0u) : vec4(0);
  paint_shift = has_paint ? paint_word(1u) : vec4(0);
  paint_rest = has_paint ? paint_word(2u) : vec4(0);
}
