// One step of a blur or a shadow. FilterPass, in filter_passes.cpp, describes the uniforms.
uniform sampler2D image;
uniform sampler2D layers;
uniform ivec4 pass;
uniform ivec2 last;
uniform vec4 factors;

out vec4 result;

vec4 source_at(ivec2 at) {
  return levels_at(image, clamp(at, ivec2(0), last));
}

vec4 filtered(ivec2 at) {
  ivec2 step = pass.yz;
  int count = pass.w;
  vec4 sum = vec4(0);
  switch (pass.x) {
    case 0: {
      float weight = factors.x;
      float ratio = factors.y;
      for (int i = 1; i <= count; ++i) {
        weight *= ratio;
        ratio *= factors.y * factors.y;
        sum += (source_at(at - i * step) + source_at(at + i * step)) * weight;
      }
      return sum + source_at(at) * factors.x;
    }
    case 1:
      for (int i = 0; i < count * count; ++i)
        sum += source_at(at * count + ivec2(i % count, i / count));
      return sum / float(count * count);
    case 2: {
      vec2 place = (vec2(at) + 0.5) / float(count) - 0.5;
      ivec2 first = ivec2(floor(place));
      vec2 share = fract(place);
      return mix(mix(source_at(first), source_at(first + ivec2(1, 0)), share.x),
                 mix(source_at(first + ivec2(0, 1)), source_at(first + 1), share.x), share.y);
    }
    case 3:
      return at - step == clamp(at - step, ivec2(0), last) ? source_at(at - step).aaaa : sum;
    default: {
      float level = source_at(at).r;
      if (count != 0) level = floor((255.0 - level) * levels_at(layers, at).a / 255.0 + 0.5);
      return scaled(factors, weight_of_level(level));
    }
  }
}

void main() {
  result = roundEven(filtered(ivec2(gl_FragCoord.xy))) / 255.0;
}
