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
  // Slightly too large, so that a channel as high as its alpha comes to exactly 1.
  const Floats gain = splat(1.000001F) / hn::Max(channel<24>(pixels), splat(1));
  return {hn::Min(channel<16>(pixels) * gain, splat(1)),
          hn::Min(channel<8>(pixels) * gain, splat(1)),
          hn::Min(channel<0>(pixels) * gain, splat(1))};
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
  if (mode == BlendMode::SoftLight) return soft_light(below, source);
  if (mode == BlendMode::ColorDodge) return hn::Min(one, below / at_least_tiny(one - source));
  return one - hn::Min(one, (one - below) / at_least_tiny(source));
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

/// For the modes that need colours without their alpha.
HWY_INLINE Pixels blended_straight(BlendMode mode, Pixels source, Pixels below) {
  const Rgb color = blend_colors(mode, straight_color(below), straight_color(source));
  const Floats source_alpha = channel<24>(source) * splat(1.F / 255);
  const Floats below_alpha = channel<24>(below) * splat(1.F / 255);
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

/// Two channels of one side of a blend, or its alpha twice.
struct BlendLevels {
  /// In 32nds of a level.
  HWY_INLINE Shorts operator*(const BlendLevels& other) const {
    return hn::MulFixedPoint15(hn::ShiftLeft<5>(levels),
                               hn::ShiftLeft<7>(other.levels) + hn::ShiftRight<1>(other.levels));
  }

  Shorts levels;
};

/// By how much the blend falls short of the sum of both sides, in 32nds of a level. `colors` is 0
/// where the channel is alpha.
template <BlendMode Mode>
HWY_INLINE Shorts shortfall(BlendLevels source, BlendLevels source_alpha, BlendLevels below,
                            BlendLevels below_alpha, Shorts colors) {
  using enum BlendMode;
  const Shorts product = source * below;
  const Shorts source_part = source * below_alpha;
  const Shorts below_part = source_alpha * below;
  const Shorts parts = source_part + below_part;
  const Shorts whole = source_alpha * below_alpha;
  const Shorts least = hn::Min(source_part, below_part);
  if constexpr (Mode == Darken) return hn::Max(source_part, below_part);
  if constexpr (Mode == Multiply) return parts - product;
  if constexpr (Mode == LinearBurn) return hn::Min(parts, whole);
  if constexpr (Mode == Lighten) return least;
  if constexpr (Mode == Screen) return product;
  if constexpr (Mode == LinearDodge) return hn::Max(parts - whole, hn::Zero(kShorts));
  if constexpr (Mode == Difference) return least + (least & colors);
  if constexpr (Mode == Exclusion) return product + (product & colors);
  const auto is_light = Mode == HardLight ? source.levels + source.levels > source_alpha.levels
                                          : below.levels + below.levels > below_alpha.levels;
  const Shorts multiplied = parts - product - product;
  return hn::IfThenElse(is_light, whole - multiplied, multiplied);
}

/// For the modes that are sums of products of premultiplied channels.
template <BlendMode Mode>
HWY_INLINE Pixels blended_premultiplied(Pixels source, Pixels below) {
  const BlendLevels source_alpha{alpha_green(shuffle_bytes(source, 0x03030303))};
  const BlendLevels below_alpha{alpha_green(shuffle_bytes(below, 0x03030303))};
  const auto levels = [&](Shorts own, Shorts under, std::uint32_t colors) HWY_ATTR {
    const Shorts less = shortfall<Mode>({own}, source_alpha, {under}, below_alpha,
                                        hn::BitCast(kShorts, hn::Set(kPixels, colors)));
    const Shorts sum = own + under - hn::MulFixedPoint15(less, hn::Set(kShorts, 32768 / 32));
    return hn::Min(hn::Max(sum, hn::Zero(kShorts)), hn::Set(kShorts, 255));
  };
  return hn::BitCast(kPixels,
                     levels(red_blue(source), red_blue(below), 0xffffffff) |
                         hn::ShiftLeft<8>(levels(alpha_green(source), alpha_green(below), 0xffff)));
}

template <typename Blend>
HWY_INLINE void blend_cells(const CellPixels* layer, float opacity, CellMask cells,
                            CellPixels* tile, Blend blend) {
  const Shorts weight = weight_of(splat(opacity * 32767));
  while (cells != 0) {
    const int cell = take_first_cell(cells);
    for (int i = 0; i < kCellVectors; ++i) {
      const Pixels source = load(layer[cell], i);
      put(blend(opacity == 1 ? source : scaled(source, weight), load(tile[cell], i)), tile[cell],
          i);
    }
  }
}

/// Returns whether `mode` is one of `Modes`.
template <BlendMode... Modes>
HWY_INLINE bool blend_premultiplied(const CellPixels* layer, float opacity, BlendMode mode,
                                    CellMask cells, CellPixels* tile) {
  return (... || (mode == Modes && (blend_cells(layer, opacity, cells, tile,
                                                [](Pixels source, Pixels below) HWY_ATTR {
                                                  return blended_premultiplied<Modes>(source,
                                                                                      below);
                                                }),
                                    true)));
}

HWY_FLATTEN inline void blend_by_mode(const CellPixels* layer, float opacity, BlendMode mode,
                                      CellMask cells, CellPixels* tile) {
  using enum BlendMode;
  if (blend_premultiplied<Darken, Multiply, LinearBurn, Lighten, Screen, LinearDodge, Overlay,
                          HardLight, Difference, Exclusion>(layer, opacity, mode, cells, tile))
    return;
  blend_cells(layer, opacity, cells, tile, [mode](Pixels source, Pixels below) HWY_ATTR {
    return blended_straight(mode, source, below);
  });
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
