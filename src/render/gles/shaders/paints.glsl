// Gradients and images, as the CPU kernels have them.
in vec2 within;
flat in uvec4 quad_head;
flat in uvec4 quad_tail;
flat in vec4 paint_axes;   // a, b, c, d
flat in vec4 paint_shift;  // tx, ty, px, py
flat in vec4 paint_rest;   // w, and what PaintWords says

uniform usampler2D paints;
uniform sampler2D image;
uniform sampler2D chroma;
// Its width, height and TexelLayout.
uniform ivec3 image_form;
// The members of YuvToRgb.
uniform vec3 yuv[2];

const int kStraight = 1, kLossy = 2, kNv12 = 3, kYuyv = 4;

vec2 paint_position(ivec2 pixel) {
  vec2 cell = vec2(unpacked(quad_head.y) + ivec2(pixel.x & ~7, 0));
  vec2 inside = vec2(pixel.x & 7, pixel.y) + 0.5;
  vec3 across = vec3(paint_axes.xy, paint_shift.z);
  vec3 down = vec3(paint_axes.zw, paint_shift.w);
  vec3 at = (across * cell.x + (down * cell.y + vec3(paint_shift.xy, paint_rest.x))) +
            (across * inside.x + down * inside.y);
  return at.xy / max(at.z, 1e-5);
}

float turn_of(vec2 at) {
  vec2 size = abs(at);
  float tangent = min(size.x, size.y) / max(max(size.x, size.y), 1e-20);
  float s = tangent * tangent;
  float turn = tangent *
      (0.1591336 + s * (-0.0525688 + s * (0.0286703 + s * (-0.0135493 + s * 0.0033160))));
  if (size.y > size.x) turn = 0.25 - turn;
  if (at.x < 0.0) turn = 0.5 - turn;
  return at.y < 0.0 ? 1.0 - turn : turn;
}

vec4 gradient_at(vec2 at) {
  float kind = paint_rest.y;
  float t = kind == 0.0 ? at.x
          : kind == 1.0 ? sqrt(at.x * at.x + at.y * at.y)
          : kind == 2.0 ? turn_of(at)
                        : abs(at.x) + abs(at.y);
  uint first = quad_tail.y + 3u;
  for (uint count = uint(paint_rest.z); count > 1u;) {
    uint skip = count / 2u;
    if (t >= uintBitsToFloat(texelFetch(paints, stream_place(first + skip), 0).x)) first += skip;
    count -= skip;
  }
  uvec4 segment = texelFetch(paints, stream_place(first), 0);
  vec2 line = uintBitsToFloat(segment.xy);
  float weight = line.y == 0.0 ? 0.0 : roundEven((t - line.x) * line.y);
  return mixed(levels_of(segment.z), levels_of(segment.w), weight);
}

// YUV texels stay so until they have been mixed.
vec4 texel_at(ivec2 at) {
  int form = image_form.z;
  vec4 texel = levels_at(image, form == kYuyv ? ivec2(at.x >> 1, at.y) : at);
  if (form == kStraight) return vec4(floor(texel.rgb * (texel.a / 255.0) + 0.5), texel.a);
  if (form == kLossy) return min(texel, texel.a);
  if (form == kNv12) return vec4(texel.r, levels_at(chroma, at >> 1).rg, 255);
  if (form == kYuyv) return vec4((at.x & 1) == 0 ? texel.r : texel.b, texel.ga, 255);
  return texel;
}

vec4 color_of(vec4 texel) {
  if (image_form.z < kNv12) return texel;
  vec3 from = texel.rgb - vec3(yuv[0].x, 128, 128);
  vec3 tint = vec3(from.z * yuv[0].z, dot(from.yz, yuv[1].xy), from.y * yuv[1].z);
  return vec4(roundEven(clamp(from.x * yuv[0].y + tint, 0.0, 255.0)), 255);
}

vec4 image_at(vec2 position) {
  bool ends = paint_rest.y == 0.0;
  bool repeats = paint_rest.y == 2.0;
  vec2 extent = vec2(image_form.xy);
  vec2 at = position - 0.5;
  if (repeats) at -= floor(at / extent) * extent;
  at = clamp(at, vec2(0), repeats ? extent : extent - 1.0);
  vec2 whole = min(floor(at), extent - 1.0);
  vec2 weight = roundEven((at - whole) * 32767.0);
  ivec2 before = ivec2(whole);
  vec4 texel = texel_at(before);
  if (weight != vec2(0)) {
    ivec2 after = repeats ? (before + 1) % image_form.xy : min(before + 1, image_form.xy - 1);
    texel = mixed(mixed(texel, texel_at(ivec2(after.x, before.y)), weight.x),
                  mixed(texel_at(ivec2(before.x, after.y)), texel_at(after), weight.x), weight.y);
  }
  float shown = paint_rest.z * 32767.0;
  if (ends) {
    vec2 pixel = max(vec2(length(paint_axes.xz), length(paint_axes.yw)), 1e-6);
    vec2 inside = clamp(min(position, extent - position) / pixel + 0.5, 0.0, 1.0);
    shown *= inside.x * inside.y;
  }
  return scaled(color_of(texel), roundEven(shown));
}
