#include "render/cpu/blurrer.h"

#include <algorithm>
#include <utility>

#include "render/pixel_rects.h"

namespace steadylight::render {
namespace {

/// From the centre outwards, with 32768 for 1. The centre makes up for the rounding of the others.
void make_weights(const BlurShape& shape, std::vector<std::int16_t>& weights) {
  weights.assign(1, 0);
  int left = 32768;
  for (int distance = 1; distance <= shape.radius; ++distance) {
    weights.push_back(static_cast<std::int16_t>(std::floor(shape.weight(distance) * 32768 + 0.5)));
    left -= 2 * weights.back();
  }
  weights[0] = static_cast<std::int16_t>(std::min(left, 32767));
}

}  // namespace

Picture Blurrer::blurred(const BlurSource& source, float sigma) {
  const BlurShape shape(sigma);
  start(source, shape);
  for (int top = 0; top < source.height; top += kFilterAlignment) {
    const std::uint32_t* rows = source.rows(top);
    for (int y = 0; y < kFilterAlignment; y += shape.reduction) {
      take_rows(rows + y * source.width, source.width, shape.reduction);
      advance_window();
    }
  }
  for (int y = 0; y < shape.radius; ++y) advance_window();
  return {.image = std::make_shared<const Pixmap>(std::exchange(result_, {})),
          .reduction = shape.reduction};
}

void Blurrer::start(const BlurSource& source, const BlurShape& shape) {
  tint_ = source.tint;
  make_weights(shape, weights_);
  result_.width = source.width / shape.reduction;
  result_.height = source.height / shape.reduction;
  result_.pixels.reserve(static_cast<std::size_t>(result_.width) * result_.height);
  pixel_size_ = tint_ ? 1 : 2;
  margin_ = shape.radius * pixel_size_;
  plane_size_ = result_.width * pixel_size_ + 2 * margin_;
  line_size_ = plane_size_ * (tint_ ? 1 : 2);
  line_.resize(line_size_ + 2 * source.width + 2 * margin_ + kLineSlack);
  line_above_.resize(line_.size());
  taps_.resize(2 * shape.radius + 1);
  window_.resize(taps_.size());
  ring_.resize((window_.size() + 1) * round_up(line_size_, kLineSlack));
  result_line_.resize(line_size_ + kLineSlack);
  result_row_.resize(result_.width + kLineSlack);
  ring_index_ = 0;
  lines_taken_ = 0;
  window_was_flat_ = false;
}

/// Reduces them to a line, and if that is a new one, filters it into the ring.
void Blurrer::take_rows(const std::uint32_t* rows, int width, int reduction) {
  line_.swap(line_above_);
  const auto take_plane = [&](BlurPlane plane, int start) {
    kernels_.reduce_rows(rows, width, reduction, plane, &line_[start + margin_]);
    repeat_ends(&line_[start]);
  };
  take_plane(tint_ ? BlurPlane::Alpha : BlurPlane::RedBlue, 0);
  if (!tint_) take_plane(BlurPlane::AlphaGreen, plane_size_);
  if (lines_taken_ > 0 && std::equal(line_.data(), &line_[line_size_], line_above_.data())) return;
  ring_index_ = (ring_index_ + round_up(line_size_, kLineSlack)) % ring_.size();
  for (std::size_t tap = 0; tap < taps_.size(); ++tap) taps_[tap] = &line_[tap * pixel_size_];
  kernels_.convolve(taps_.data(), weights_, line_size_ - 2 * margin_, &ring_[ring_index_]);
}

void Blurrer::repeat_ends(FineLevel* plane) const {
  FineLevel* const end = plane + plane_size_ - margin_;
  for (int i = 0; i < margin_; ++i) {
    const int channel = i & (pixel_size_ - 1);
    plane[i] = plane[margin_ + channel];
    end[i] = end[channel - pixel_size_];
  }
}

/// Moves the window down onto the newest line, and makes the row at its centre.
void Blurrer::advance_window() {
  const FineLevel* newest = &ring_[ring_index_];
  if (lines_taken_ == 0) std::ranges::fill(window_, newest);
  *std::shift_left(window_.begin(), window_.end(), 1) = newest;
  if (++lines_taken_ < std::ssize(weights_)) return;
  const bool is_flat = window_.front() == newest;
  if (!std::exchange(window_was_flat_, is_flat) || !is_flat) {
    FineLevel* const line = result_line_.data();
    kernels_.convolve(window_.data(), weights_, line_size_ - 2 * margin_, line);
    if (tint_) {
      kernels_.tint_levels(line, *tint_, result_.width, result_row_.data());
    } else {
      kernels_.pack_levels(line, line + plane_size_, result_.width, result_row_.data());
    }
  }
  result_.pixels.insert(result_.pixels.end(), result_row_.data(), &result_row_[result_.width]);
}

}  // namespace steadylight::render
