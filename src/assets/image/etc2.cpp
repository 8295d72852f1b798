#include <algorithm>
#include <array>

#include "assets/image/block_formats.h"
#include "assets/image/byte_order.h"

// The ETC2 chapter of the Khronos Data Format Specification names the modes and gives the tables.
namespace steadylight::assets {
namespace {

using Rgb = std::array<int, 3>;
using Texel = std::array<std::uint8_t, 4>;
/// Column by column.
using Texels = std::array<Texel, 16>;

constexpr int kEtcSide = 4;

struct EtcBlock {
  std::uint64_t word;

  int bits(int top, int count) const { return word >> (top + 1 - count) & ((1 << count) - 1); }
  int signed_triple(int top) const { return (bits(top, 3) ^ 4) - 4; }
  int selector(int texel) const { return bits(16 + texel, 1) << 1 | bits(texel, 1); }
};

int widened(int value, int bits) {
  return value << (8 - bits) | value >> (2 * bits - 8);
}

Rgb widened(Rgb color, int bits) {
  return {widened(color[0], bits), widened(color[1], bits), widened(color[2], bits)};
}

Texel lightened(Rgb color, int by) {
  const auto channel = [&](int i) {
    return static_cast<std::uint8_t>(std::clamp(color[i] + by, 0, 255));
  };
  return {channel(0), channel(1), channel(2), 255};
}

// Where a block may have holes, selector 2 is one.
Texels two_halves(EtcBlock block, std::array<Rgb, 2> colors, bool has_holes) {
  constexpr std::array<std::array<int, 2>, 8> kSteps{
      {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};
  Texels texels{};
  for (int i = 0; i < 16; ++i) {
    const int half = (block.bits(32, 1) != 0 ? i % kEtcSide : i / kEtcSide) / 2;
    const int selector = block.selector(i);
    if (has_holes && selector == 2) continue;
    const int step =
        has_holes && selector == 0 ? 0 : kSteps[block.bits(39 - 3 * half, 3)][selector & 1];
    texels[i] = lightened(colors[half], selector >= 2 ? -step : step);
  }
  return texels;
}

Texels from_palette(EtcBlock block, std::array<Texel, 4> palette, bool has_holes) {
  if (has_holes) palette[2] = {};
  Texels texels;
  for (int i = 0; i < 16; ++i) texels[i] = palette[block.selector(i)];
  return texels;
}

constexpr std::array kEtcDistances{3, 6, 11, 16, 23, 32, 41, 64};

Texels t_mode(EtcBlock block, bool has_holes) {
  const Rgb first = widened(
      Rgb{block.bits(60, 2) << 2 | block.bits(57, 2), block.bits(55, 4), block.bits(51, 4)}, 4);
  const Rgb second = widened(Rgb{block.bits(47, 4), block.bits(43, 4), block.bits(39, 4)}, 4);
  const int distance = kEtcDistances[block.bits(35, 2) << 1 | block.bits(32, 1)];
  return from_palette(block,
                      {lightened(first, 0), lightened(second, distance), lightened(second, 0),
                       lightened(second, -distance)},
                      has_holes);
}

Texels h_mode(EtcBlock block, bool has_holes) {
  const Rgb first = widened(Rgb{block.bits(62, 4), block.bits(58, 3) << 1 | block.bits(52, 1),
                                block.bits(51, 1) << 3 | block.bits(49, 3)},
                            4);
  const Rgb second = widened(Rgb{block.bits(46, 4), block.bits(42, 4), block.bits(38, 4)}, 4);
  const int distance =
      kEtcDistances[block.bits(34, 1) << 2 | block.bits(32, 1) << 1 | (first >= second ? 1 : 0)];
  return from_palette(block,
                      {lightened(first, distance), lightened(first, -distance),
                       lightened(second, distance), lightened(second, -distance)},
                      has_holes);
}

Texels planar_mode(EtcBlock block) {
  const auto color = [](int red, int green, int blue) {
    return Rgb{widened(red, 6), widened(green, 7), widened(blue, 6)};
  };
  const Rgb origin = color(block.bits(62, 6), block.bits(56, 1) << 6 | block.bits(54, 6),
                           block.bits(48, 1) << 5 | block.bits(44, 2) << 3 | block.bits(41, 3));
  const Rgb right =
      color(block.bits(38, 5) << 1 | block.bits(32, 1), block.bits(31, 7), block.bits(24, 6));
  const Rgb below = color(block.bits(18, 6), block.bits(12, 7), block.bits(5, 6));
  Texels texels;
  for (int i = 0; i < 16; ++i) {
    const int x = i / kEtcSide, y = i % kEtcSide;
    const auto channel = [&](int c) {
      return (x * (right[c] - origin[c]) + y * (below[c] - origin[c]) + 4 * origin[c] + 2) >> 2;
    };
    texels[i] = lightened({channel(0), channel(1), channel(2)}, 0);
  }
  return texels;
}

Texels block_colors(EtcBlock block, Etc2Alpha alpha) {
  const bool flag = block.bits(33, 1) != 0;
  if (!flag && alpha != Etc2Alpha::OneBit) {
    const auto color = [&](int top) {
      return widened(Rgb{block.bits(top, 4), block.bits(top - 8, 4), block.bits(top - 16, 4)}, 4);
    };
    return two_halves(block, {color(63), color(59)}, false);
  }
  const Rgb first{block.bits(63, 5), block.bits(55, 5), block.bits(47, 5)};
  const Rgb second{first[0] + block.signed_triple(58), first[1] + block.signed_triple(50),
                   first[2] + block.signed_triple(42)};
  const auto overflows = [&](int channel) { return second[channel] < 0 || second[channel] > 31; };
  if (overflows(0)) return t_mode(block, !flag);
  if (overflows(1)) return h_mode(block, !flag);
  if (overflows(2)) return planar_mode(block);
  return two_halves(block, {widened(first, 5), widened(second, 5)}, !flag);
}

void set_block_alpha(EtcBlock block, Texels& texels) {
  // Selectors 4 to 7 give one less than these steps, and 0 to 3 their negatives.
  constexpr std::array<std::array<int, 4>, 16> kSteps{{{3, 6, 9, 15},
                                                       {3, 7, 10, 13},
                                                       {2, 5, 8, 13},
                                                       {2, 4, 6, 13},
                                                       {3, 6, 8, 12},
                                                       {3, 7, 9, 11},
                                                       {4, 7, 8, 11},
                                                       {3, 5, 8, 11},
                                                       {2, 6, 8, 10},
                                                       {2, 5, 8, 10},
                                                       {2, 4, 8, 10},
                                                       {2, 5, 7, 10},
                                                       {3, 4, 7, 10},
                                                       {1, 2, 3, 10},
                                                       {4, 6, 8, 9},
                                                       {3, 5, 7, 9}}};
  for (int i = 0; i < 16; ++i) {
    const int selector = block.bits(47 - 3 * i, 3);
    const int step = kSteps[block.bits(51, 4)][selector % 4];
    texels[i][3] = std::clamp(
        block.bits(63, 8) + (selector < 4 ? -step : step - 1) * block.bits(55, 4), 0, 255);
  }
}

}  // namespace

void decode_etc2(std::string_view blocks, Etc2Alpha alpha, Pixmap& image) {
  std::size_t read = 0;
  const auto next_block = [&] {
    return EtcBlock{number_at(blocks, std::exchange(read, read + 8), 8, std::endian::big)};
  };
  for (int top = 0; top < image.height; top += kEtcSide) {
    for (int left = 0; left < image.width; left += kEtcSide) {
      const EtcBlock first = next_block();
      Texels texels = block_colors(alpha == Etc2Alpha::Full ? next_block() : first, alpha);
      if (alpha == Etc2Alpha::Full) set_block_alpha(first, texels);
      for (int i = 0; i < 16; ++i) {
        const int x = left + i / kEtcSide, y = top + i % kEtcSide;
        if (x < image.width && y < image.height)
          image.at(x, y) = std::bit_cast<std::uint32_t>(texels[i]);
      }
    }
  }
}

}  // namespace steadylight::assets
