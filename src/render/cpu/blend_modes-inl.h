// The blend modes, by the formulas of CSS compositing. Included once per instruction set.
#if defined(STEADYLIGHT_BLEND_MODES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_BLEND_MODES_INL_H
#undef STEADYLIGHT_BLEND_MODES_INL_H
#else
#define STEADYLIGHT_BLEND_MODES_INL_H
#endif

#include "render/cpu/pixel_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// Channels from 0 to 1.
struct Rgb {
  Floats r;
  Floats g;
  Floats b;
};

template <int Shift>
HWY_INLINE Floats channel(Pixels pixels) {
  const Pixels level = hn::ShiftRight<Shift>(pixels) & hn::Set(kPixels, 0xff);
  return hn::ConvertTo(kFloats, hn::BitCast(kInts, level));
}

HWY_INLINE Floats at_least_tiny(Floats value) {
  return hn::Max(value, splat(1e-6F));
}

HWY_INLINE Rgb straight_color(Pixels pixels) {
  const Floats alpha = hn::Max(channel<24>(pixels), splat(1));
  return {hn::Min(channel<16>(pixels) / alpha, splat(1)),
          hn::Min(channel<8>(pixels) / alpha, splat(1)),
          hn::Min(channel<0>(pixels) / alpha, splat(1))};
}

HWY_INLINE Floats hard_light(Floats below, Floats source) {
  const Floats twice = source + source;
  const Floats excess = twice - splat(1);
  return hn::IfThenElse(source <= splat(0.5F), below * twice, below + excess - below * excess);
}

HWY_INLINE Floats soft_light(Floats below, Floats source) {
  const Floats excess = source + source - splat(1);
  const Floats lifted =
      hn::IfThenElse(below <= splat(0.25F),
                     ((splat(16) * below - splat(12)) * below + splat(4)) * below, hn::Sqrt(below));
  return below +
         excess * hn::IfThenElse(source <= splat(0.5F), below * (splat(1) - below), lifted - below);
}

HWY_INLINE Floats blend_channel(BlendMode mode, Floats below, Floats source) {
  const Floats one = splat(1);
  switch (mode) {
    case BlendMode::Darken:
      return hn::Min(below, source);
    case BlendMode::Multiply:
      return below * source;
    case BlendMode::LinearBurn:
      return hn::Max(below + source - one, hn::Zero(kFloats));
    case BlendMode::ColorBurn:
      return one - hn::Min(one, (one - below) / at_least_tiny(source));
    case BlendMode::Lighten:
      return hn::Max(below, source);
    case BlendMode::Screen:
      return below + source - below * source;
    case BlendMode::LinearDodge:
      return hn::Min(below + source, one);
    case BlendMode::ColorDodge:
      return hn::Min(one, below / at_least_tiny(one - source));
    case BlendMode::Overlay:
      return hard_light(source, below);  // NOLINT(readability-suspicious-call-argument)
    case BlendMode::SoftLight:
      return soft_light(below, source);
    case BlendMode::HardLight:
      return hard_light(below, source);
    case BlendMode::Difference:
      return hn::Abs(below - source);
    case BlendMode::Exclusion:
      return below + source - splat(2) * below * source;
    default:
      return source;
  }
}

HWY_INLINE Floats luminosity(const Rgb& c) {
  return splat(0.3F) * c.r + splat(0.59F) * c.g + splat(0.11F) * c.b;
}
HWY_INLINE Floats darkest(const Rgb& c) {
  return hn::Min(c.r, hn::Min(c.g, c.b));
}
HWY_INLINE Floats brightest(const Rgb& c) {
  return hn::Max(c.r, hn::Max(c.g, c.b));
}

/// (c - from) * gain + to, for each channel.
HWY_INLINE Rgb remapped(const Rgb& c, Floats from, Floats gain, Floats to) {
  return {(c.r - from) * gain + to, (c.g - from) * gain + to, (c.b - from) * gain + to};
}

HWY_INLINE Rgb with_saturation_of(const Rgb& c, const Rgb& model) {
  const Floats gain =
      (brightest(model) - darkest(model)) / at_least_tiny(brightest(c) - darkest(c));
  return remapped(c, darkest(c), gain, hn::Zero(kFloats));
}

/// Pales the colour as far as it must for no channel to leave its range.
HWY_INLINE Rgb with_luminosity_of(const Rgb& c, const Rgb& model) {
  const Floats own = luminosity(c);
  const Floats wanted = luminosity(model);
  const Floats room = hn::Min(wanted / at_least_tiny(own - darkest(c)),
                              (splat(1) - wanted) / at_least_tiny(brightest(c) - own));
  return remapped(c, own, hn::Min(room, splat(1)), wanted);
}

HWY_INLINE Rgb blend_colors(BlendMode mode, const Rgb& below, const Rgb& source) {
  switch (mode) {
    case BlendMode::Hue:
      return with_luminosity_of(with_saturation_of(source, below), below);
    case BlendMode::Saturation:
      return with_luminosity_of(with_saturation_of(below, source), below);
    case BlendMode::Color:
      return with_luminosity_of(source, below);
    case BlendMode::Luminosity:
      return with_luminosity_of(below, source);
    default:
      return {blend_channel(mode, below.r, source.r), blend_channel(mode, below.g, source.g),
              blend_channel(mode, below.b, source.b)};
  }
}

HWY_INLINE Pixels blended(BlendMode mode, Pixels source, Pixels below) {
  const Rgb color = blend_colors(mode, straight_color(below), straight_color(source));
  const Floats source_alpha = channel<24>(source) / splat(255);
  const Floats below_alpha = channel<24>(below) / splat(255);
  const Floats both = source_alpha * below_alpha * splat(255);
  const auto level = [&](Floats own, Floats under, Floats mixture) HWY_ATTR {
    const Floats sum =
        own * (splat(1) - below_alpha) + under * (splat(1) - source_alpha) + both * mixture;
    return rounded(hn::Min(hn::Max(sum, hn::Zero(kFloats)), splat(255))) & hn::Set(kPixels, 0xff);
  };
  return hn::ShiftLeft<24>(level(channel<24>(source), channel<24>(below), splat(1))) |
         hn::ShiftLeft<16>(level(channel<16>(source), channel<16>(below), color.r)) |
         hn::ShiftLeft<8>(level(channel<8>(source), channel<8>(below), color.g)) |
         level(channel<0>(source), channel<0>(below), color.b);
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
