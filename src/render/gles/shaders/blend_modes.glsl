// The blend modes, as render/cpu/blend_modes-inl.h has them. The cases follow BlendMode.
#define BLENDS

vec3 hard_light(vec3 below, vec3 source) {
  vec3 excess = 2.0 * source - 1.0;
  return mix(below + excess - below * excess, below * 2.0 * source,
             lessThanEqual(source, vec3(0.5)));
}

vec3 soft_light(vec3 below, vec3 source) {
  vec3 lifted = mix(sqrt(below), ((16.0 * below - 12.0) * below + 4.0) * below,
                    lessThanEqual(below, vec3(0.25)));
  return below + (2.0 * source - 1.0) *
                     mix(lifted - below, below * (1.0 - below), lessThanEqual(source, vec3(0.5)));
}

float luminosity(vec3 c) { return dot(c, vec3(0.3, 0.59, 0.11)); }
float darkest(vec3 c) { return min(c.r, min(c.g, c.b)); }
float brightest(vec3 c) { return max(c.r, max(c.g, c.b)); }

vec3 with_saturation_of(vec3 c, vec3 model) {
  return (c - darkest(c)) *
         ((brightest(model) - darkest(model)) / max(brightest(c) - darkest(c), 1e-6));
}

vec3 with_luminosity_of(vec3 c, vec3 model) {
  float own = luminosity(c);
  float wanted = luminosity(model);
  float room = min(wanted / max(own - darkest(c), 1e-6),
                   (1.0 - wanted) / max(brightest(c) - own, 1e-6));
  return (c - own) * min(room, 1.0) + wanted;
}

vec3 blend_colors(int mode, vec3 below, vec3 source) {
  switch (mode) {
    case 1: return min(below, source);
    case 2: return below * source;
    case 3: return max(below + source - 1.0, 0.0);
    case 4: return 1.0 - min((1.0 - below) / max(source, 1e-6), 1.0);
    case 5: return max(below, source);
    case 6: return below + source - below * source;
    case 7: return min(below + source, 1.0);
    case 8: return min(below / max(1.0 - source, 1e-6), 1.0);
    case 9: return hard_light(source, below);
    case 10: return soft_light(below, source);
    case 11: return hard_light(below, source);
    case 12: return abs(below - source);
    case 13: return below + source - 2.0 * below * source;
    case 14: return with_luminosity_of(with_saturation_of(source, below), below);
    case 15: return with_luminosity_of(with_saturation_of(below, source), below);
    case 16: return with_luminosity_of(source, below);
    default: return with_luminosity_of(below, source);
  }
}

vec3 straight_color(vec4 color) {
  return color.a == 0.0 ? vec3(0)
                        : mix(color.rgb / color.a, vec3(1), greaterThanEqual(color.rgb, color.aaa));
}

vec4 blended(int mode, vec4 source, vec4 below) {
  vec4 mixture = vec4(blend_colors(mode, straight_color(below), straight_color(source)), 1);
  vec2 alphas = vec2(source.a, below.a) / 255.0;
  vec4 sum = source * (1.0 - alphas.y) + below * (1.0 - alphas.x) +
             alphas.x * alphas.y * 255.0 * mixture;
  return roundEven(clamp(sum, 0.0, 255.0));
}
