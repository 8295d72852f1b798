#include "app/loop/looper.h"

#include <unistd.h>

#include <algorithm>

#include "base/poll.h"

namespace steadylight::app {

Looper::Looper(const guard::LinkToSupervisor& link, Exchange& exchange, render::Renderer renderer,
               std::array<int, 2> size, int stop_fd)
    : link_(link),
      exchange_(exchange),
      stop_fd_(stop_fd),
      process_id_(getpid()),
      surface_{std::move(renderer), size} {}

Result<> Looper::take_offer(const guard::BufferOffer& offer, std::span<OwnedFd> fds) {
  if (!fds.empty()) {
    SL_TRY_ASSIGN(surface_.buffers.at(offer.index),
                  present::MappedBuffer::map(fds[0].get(), offer.shape));
    surface_.files[offer.index] = std::move(fds[0]);
  }
  if (offer.report && surface_.plan && !offer.refresh) {
    surface_.pacer.finish(*surface_.plan, offer.presented, *offer.report, offer.clock.rate);
  }
  if (!offer.tiled) surface_.tiled.at(offer.index).reset();
  surface_.offer = offer;
  return {};
}

Result<bool> Looper::take_message() {
  SL_TRY_ASSIGN(Received received, link_.receive(message_));
  supervisor_gone_ = received.state == Transfer::Closed;
  if (received.state != Transfer::Done) return false;
  if (const auto* offer = std::get_if<guard::BufferOffer>(&message_)) {
    SL_TRY(take_offer(*offer, received.fds));
    return true;
  }
  if (const auto* news = std::get_if<guard::Visibility>(&message_))
    surface_.visible = news->visible;
  exchange_.tell_reducer([&](Exchange& box) {
    if (const auto* key = std::get_if<guard::KeyDown>(&message_)) {
      box.actions.emplace_back(KeyPressed{plain_key_name(key->name.data())});
    } else {
      box.redraw = true;
    }
  });
  return false;
}

void Looper::permit_frame() {
  const guard::BufferOffer& offer = surface_.offer;
  std::unique_lock lock(exchange_.mutex);
  exchange_.permit = Permit{offer.shape, offer.clock, surface_.pacer};
  const bool awaited = exchange_.reducer_awaits_permit;
  lock.unlock();
  if (awaited || surface_.size != std::array{offer.shape.width, offer.shape.height}) {
    exchange_.reducer_bell.ring();
  }
}

Result<> Looper::draw_into_offer() {
  const guard::BufferOffer& offer = surface_.offer;
  render::Renderer& renderer = surface_.renderer;
  std::optional<render::TiledBuffer>& tiled = surface_.tiled[offer.index];
  if (tiled) return renderer.draw(*tiled, offer.age);
  present::MappedBuffer& linear = surface_.buffers[offer.index];
  OwnedFd& file = surface_.files[offer.index];
  tiled = renderer.make_tiled_buffer(
      {offer.modifiers.begin(), std::ranges::find(offer.modifiers, std::uint64_t{0})});
  if (!tiled) return renderer.draw(linear.pixels(), offer.age, file.get());
  linear = {};
  file.reset();
  done_.tiling = tiled->tiling;
  return renderer.draw(*tiled, 0);
}

Result<> Looper::send_done() {
  const int tiled = done_.tiling ? surface_.tiled[surface_.offer.index]->fd.get() : -1;
  SL_TRY(link_.send(done_, std::span(&tiled, done_.tiling ? 1 : 0)));
  done_.tiling.reset();
  return {};
}

Result<> Looper::draw(FrameOrder& order) {
  guard::FrameDone& done = done_;
  const guard::BufferOffer& offer = surface_.offer;
  const std::array size{offer.shape.width, offer.shape.height};
  if (std::exchange(surface_.size, size) != size) surface_.renderer.resize(size[0], size[1]);
  const Instant began = monotonic_now();
  surface_.renderer.apply(order.patch);
  done.drawn = (surface_.visible && (surface_.renderer.prepare() || order.forced)) || !first_frame_;
  if (!done.drawn) return {};
  const Instant prepared = monotonic_now();
  SL_TRY(draw_into_offer());
  const Instant drawn = monotonic_now();
  surface_.plan = order.plan;
  if (!first_frame_) first_frame_ = order.plan.shown;

  surface_.renderer.damaged_rects(done.damage.size(), damage_);
  done.damage_count = order.forced ? 0 : damage_.size();
  std::ranges::copy(damage_, done.damage.begin());
  done.target = order.plan.target;
  done.work = {.process_id = process_id_,
               .started = order.started,
               .drawn = offer.refresh ? order.started : drawn,
               .animation_time = order.plan.shown - *first_frame_,
               .target = order.plan.target,
               .earliest_input = order.inputs.earliest,
               .mean_input = order.inputs.mean,
               .damaged_pixels = surface_.renderer.damaged_pixels(),
               .stages = {order.resolve_time, prepared - began, drawn - prepared}};
  return {};
}

Result<> Looper::take_order(guard::Pulse& pulse) {
  exchange_.looper_bell.answer();
  {
    const std::scoped_lock lock(exchange_.mutex);
    if (exchange_.failure) return Failure(*exchange_.failure);
    std::swap(exchange_.order, order_);
  }
  SL_TRY(draw(order_));
  pulse.beat(monotonic_now());
  if (done_.drawn) {
    SL_TRY(send_done());
  } else {
    permit_frame();
  }
  return {};
}

Result<> Looper::run(guard::Pulse& pulse) {
  const std::array fds{stop_fd_, link_.fd(), exchange_.looper_bell.fd()};
  while (!supervisor_gone_) {
    SL_TRY_ASSIGN(const auto readable, wait_for_any(fds, Instant::max()));
    if (readable[0]) break;
    if (readable[2]) SL_TRY(take_order(pulse));
    if (!readable[1]) continue;
    SL_TRY_ASSIGN(const bool offered, take_message());
    if (offered) permit_frame();
  }
  return {};
}

Result<> Looper::run_in_lockstep(ReducerLoop& reducer, FrameOrder order) {
  const std::array fds{stop_fd_, link_.fd()};
  while (!supervisor_gone_) {
    SL_TRY_ASSIGN(const auto readable, wait_for_any(fds, Instant::max()));
    if (readable[0]) break;
    SL_TRY_ASSIGN(const bool offered, take_message());
    if (!offered) continue;
    const guard::BufferOffer& offer = surface_.offer;
    const Instant time = offer.clock.time_of(*offer.refresh);
    reducer.set_clock(offer.clock);
    SL_TRY(reducer.make_frame(offer.shape.width, offer.shape.height, {*offer.refresh, time, time},
                              order));
    SL_TRY(draw(order));
    SL_TRY(send_done());
  }
  return {};
}

}  // namespace steadylight::app
