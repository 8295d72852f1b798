// The kinds are those of QuadKind.
uniform sampler2D alphas;
uniform sampler2D layers;
uniform bool blue_first;

out vec4 result;

vec4 layer_at(ivec2 pixel, bool replaces) {
  vec4 color = levels_at(layers, unpacked(quad_head.y) + pixel);
  uint mask_mode = quad_head.z >> 28;
  vec4 mask = mask_mode == 0u ? vec4(0) : levels_at(layers, unpacked(quad_tail.x) + pixel);
#ifdef BLENDS
  int mode = int(quad_head.z >> 20 & 255u);
  vec4 below = levels_at(layers, unpacked(quad_tail.z) + pixel);
  if (replaces) return color + scaled(below, weight_of_level(255.0 - mask.a));
#endif
  if (mask_mode != 0u) {
    float luminance = roundEven(dot(mask.rgb, vec3(0.2125, 0.7154, 0.0721)));
    color = scaled(color, weight_of_level(mask_mode == 1u ? mask.a : luminance));
  }
  color = scaled(color, float(quad_tail.y));
#ifdef BLENDS
  if (mode != 0) return blended(mode, color, below);
#endif
  return color;
}

void main() {
  ivec2 pixel = ivec2(within);
  uint kind = quad_head.z >> 16 & 15u;
  vec4 color;
  if (kind >= 3u) {
    color = layer_at(pixel, kind == 4u);
  } else {
    if (kind == 0u) {
      color = levels_of(quad_tail.y);
    } else if (kind == 1u) {
      color = gradient_at(paint_position(pixel));
    } else {
      color = image_at(paint_position(pixel));
    }
    if (quad_tail.x != ~0u) {
      uint index = quad_tail.x * 32u + uint((pixel.x >> 3) * 32 + pixel.y * 8 + (pixel.x & 7));
      color = scaled(color, weight_of_level(levels_at(alphas, stream_place(index)).r));
    }
  }
  result = (blue_first ? color.bgra : color) / 255.0;
}
