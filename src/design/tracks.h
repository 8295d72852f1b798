#pragma once

#include <span>
#include <vector>

#include "design/layout.h"

namespace steadylight::design {

/// The length that a child of a grid wants along one axis.
struct TrackDemand {
  std::size_t first = 0;
  std::size_t count = 1;
  float length = 0;
};

/// The columns or the rows of a grid, with their lengths worked out. It keeps its memory.
class SizedTracks {
 public:
  /// `room` is NaN where the grid hugs its tracks. Demands past the last track add hugging ones.
  void size(std::span<const Track> tracks, float room, float gap,
            std::span<const TrackDemand> demands);

  float start(std::size_t track) const { return starts_[track]; }
  /// With the gaps between them.
  float length(std::size_t first, std::size_t count) const {
    return starts_[first + count] - starts_[first] - gap_;
  }
  float total() const { return lengths_.empty() ? 0 : length(0, lengths_.size()); }

 private:
  void grow_hugging(std::span<const Track> tracks, const TrackDemand& demand);
  float share_that_holds(std::span<const Track> tracks, const TrackDemand& demand) const;
  float missing(const TrackDemand& demand) const;

  float gap_ = 0;
  std::vector<float> lengths_;
  /// One more than there are tracks.
  std::vector<float> starts_;
};

}  // namespace steadylight::design
