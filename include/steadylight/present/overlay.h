#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "steadylight/present/swap_chain.h"

namespace steadylight::present {

/// Paints recent frame times, and the outline of a frame's damage, over finished frames. It reads
/// the pixels that it covers, which is slow in scan-out memory, so it is for development.
class Overlay {
 public:
  /// Adds a bar to the graph, whose full height is `period`. A late frame's is red.
  void note_frame(Duration work, Duration period, bool late);
  /// Present the buffer as wholly damaged afterwards.
  void paint(const BackBuffer& buffer, std::span<const PixelRect> damage);
  /// Call after each `acquire`. It puts back what was covered, so that the buffer's age holds.
  void erase(const BackBuffer& buffer);

 private:
  struct Bar {
    Duration work{};
    float share = 0;
    bool late = false;
  };
  struct Covered {
    std::vector<PixelRect> areas;
    std::vector<std::byte> bytes;
  };

  void paint_graph(const PixelView& pixels, Covered& covered) const;

  std::array<Bar, 120> bars_{};
  std::size_t frames_ = 0;
  std::array<Covered, kMaxBuffers> covered_;
};

}  // namespace steadylight::present
