// Prints a digest of each of many random pictures, so that machines can be compared.
#include <cinttypes>
#include <cstdio>

#include "render/drawing.h"
#include "render/random_list.h"

int main() {
  using namespace steadylight;
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    test::RandomList list(seed, {300, 70});
    std::uint64_t digest = 0;
    for (const std::uint32_t pixel : test::draw_patch(list.change(40), {300, 70}).pixels)
      digest = (digest ^ pixel) * 0x100000001b3;
    std::printf("%" PRIu32 " %016" PRIx64 "\n", seed, digest);
  }
}
