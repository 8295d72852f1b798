#include "design/tracks.h"

#include <algorithm>
#include <cmath>

namespace steadylight::design {
namespace {

Track track_at(std::span<const Track> tracks, std::size_t index) {
  return index < tracks.size() ? tracks[index] : Track{Track::Kind::Hug, 0};
}

float shares_in(std::span<const Track> tracks, const TrackDemand& span) {
  float shares = 0;
  for (std::size_t i = span.first; i < span.first + span.count; ++i) {
    if (const Track track = track_at(tracks, i); track.kind == Track::Kind::Share) {
      shares += track.value;
    }
  }
  return shares;
}

}  // namespace

float SizedTracks::missing(const TrackDemand& demand) const {
  float length = demand.length + gap_;
  for (std::size_t i = demand.first; i < demand.first + demand.count; ++i) {
    length -= lengths_[i] + gap_;
  }
  return std::max(length, 0.0F);
}

void SizedTracks::grow_hugging(std::span<const Track> tracks, const TrackDemand& demand) {
  if (shares_in(tracks, demand) > 0) return;
  const auto hugs = [&](std::size_t i) { return track_at(tracks, i).kind == Track::Kind::Hug; };
  const float growth = missing(demand);
  float hugging = 0;
  for (std::size_t i = demand.first; i < demand.first + demand.count; ++i) hugging += hugs(i);
  for (std::size_t i = demand.first; i < demand.first + demand.count; ++i) {
    if (hugs(i)) lengths_[i] += growth / hugging;
  }
}

float SizedTracks::share_that_holds(std::span<const Track> tracks,
                                    const TrackDemand& demand) const {
  const float shares = shares_in(tracks, demand);
  return shares > 0 ? missing(demand) / shares : 0;
}

void SizedTracks::size(std::span<const Track> tracks, float room, float gap,
                       std::span<const TrackDemand> demands) {
  gap_ = gap;
  lengths_.clear();
  for (const Track& track : tracks) {
    lengths_.push_back(track.kind == Track::Kind::Share ? 0 : track.value);
  }
  for (const TrackDemand& demand : demands) {
    if (demand.first + demand.count > lengths_.size()) lengths_.resize(demand.first + demand.count);
  }
  for (const bool spanning : {false, true}) {
    for (const TrackDemand& demand : demands) {
      if ((demand.count > 1) == spanning) grow_hugging(tracks, demand);
    }
  }
  float share = 0;
  if (std::isnan(room)) {
    for (const TrackDemand& demand : demands) {
      share = std::max(share, share_that_holds(tracks, demand));
    }
  } else {
    share = share_that_holds(tracks, {0, lengths_.size(), room});
  }
  starts_.assign(1, 0);
  for (std::size_t i = 0; i < lengths_.size(); ++i) {
    const Track track = track_at(tracks, i);
    if (track.kind == Track::Kind::Share) lengths_[i] = track.value * share;
    starts_.push_back(starts_.back() + lengths_[i] + gap);
  }
}

}  // namespace steadylight::design
