#include "signals/can/decoder.h"

#include <algorithm>

#include "signals/dbc/decode.h"

namespace steadylight::signals {
namespace {

std::uint32_t key_of(std::uint32_t id) {
  return (id & kExtendedFlag) != 0 ? group_filter(id).id : id;
}

}  // namespace

FrameDecoder::FrameDecoder(std::span<const Route> routes, Feed& feed) : feed_(&feed) {
  for (const Route& route : routes) routes_.push_back({key_of(route.filter.id), &route});
  std::sort(routes_.begin(), routes_.end(), [](const Tracked& a, const Tracked& b) {
    return std::pair(a.key, a.route) < std::pair(b.key, b.route);
  });
}

void FrameDecoder::decode(const Frame& frame, Instant arrival) {
  const std::uint32_t key = key_of(frame.id);
  auto tracked = std::partition_point(routes_.begin(), routes_.end(),
                                      [&](const Tracked& other) { return other.key < key; });
  for (; tracked != routes_.end() && tracked->key == key; ++tracked)
    if (tracked->route->filter.passes(frame.id)) follow(*tracked, frame, arrival);
}

void FrameDecoder::follow(Tracked& tracked, const Frame& frame, Instant arrival) {
  const Route& route = *tracked.route;
  if (route.alive_counter != nullptr) {
    // A frame whose counter stands still is not news, so the value ages as if it had not come.
    if (!is_in_frame(*route.message, *route.alive_counter, frame)) return;
    const std::uint64_t counter = bits_of(route.alive_counter->field, frame);
    if (std::exchange(tracked.counter, counter) == counter) return;
  }
  if (!is_in_frame(*route.message, *route.signal, frame)) return;
  const std::uint64_t bits = bits_of(route.signal->field, frame);
  const double raw = raw_value(route.signal->field, bits);
  Value value;
  if (!route.reserved.contains(bits) &&
      std::find(route.unavailable.begin(), route.unavailable.end(), raw) ==
          route.unavailable.end()) {
    value = Value::of(route.scaling(physical_value(*route.signal, raw)));
    tracked.sender = sender_of(frame.id);
  }
  // Several J1939 nodes send one group, each with "not available" for what another measures.
  if (tracked.sender && tracked.sender != sender_of(frame.id)) return;
  feed_->put(route.target, value, arrival, route.period);
}

std::vector<IdFilter> FrameDecoder::filters() const {
  std::vector<IdFilter> filters;
  for (const Tracked& tracked : routes_)
    if (std::find(filters.rbegin(), filters.rend(), tracked.route->filter) == filters.rend())
      filters.push_back(tracked.route->filter);
  return filters;
}

}  // namespace steadylight::signals
