#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "render/cpu/kernels.h"

namespace steadylight::render {

/// A picture to be blurred, which never has to exist as a whole.
struct BlurSource {
  /// Multiples of kFilterAlignment.
  int width = 0;
  int height = 0;
  /// Gives kFilterAlignment rows, from `top` down, with no padding.
  std::function<const std::uint32_t*(int top)> rows;
  /// With it only the alpha is blurred, which is a quarter of the work.
  std::optional<Tint> tint;
};

/// Blurs line by line, in memory that stays in cache and that it keeps. A line that repeats the one
/// above it, as most of a box's do, is not filtered again.
class Blurrer {
 public:
  explicit Blurrer(const Kernels& kernels) : kernels_(kernels) {}

  /// The source's border repeats. A wide blur's picture is left reduced.
  Picture blurred(const BlurSource& source, float sigma);

 private:
  void start(const BlurSource& source, const BlurShape& shape);
  void take_rows(const std::uint32_t* rows, int width, int reduction);
  void repeat_ends(FineLevel* plane) const;
  void advance_window();

  const Kernels& kernels_;
  std::optional<Tint> tint_;
  std::vector<std::int16_t> weights_;
  /// A line holds one plane of alphas, or two of two channels, each with a margin on both sides.
  int pixel_size_ = 0;
  int margin_ = 0;
  int plane_size_ = 0;
  int line_size_ = 0;
  std::vector<FineLevel> line_;
  std::vector<FineLevel> line_above_;
  std::vector<const FineLevel*> taps_;
  /// The last different lines, filtered across.
  std::vector<FineLevel> ring_;
  std::size_t ring_index_ = 0;
  /// The lines that make the next row.
  std::vector<const FineLevel*> window_;
  int lines_taken_ = 0;
  bool window_was_flat_ = false;
  std::vector<FineLevel> result_line_;
  std::vector<std::uint32_t> result_row_;
  Pixmap result_;
};

}  // namespace steadylight::render
