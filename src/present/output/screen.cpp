#include "present/output/screen.h"

#include <poll.h>

#include <algorithm>
#include <cstring>

namespace steadylight::present {
namespace {

using namespace std::chrono_literals;

constexpr Duration kBusyRetry = 1ms;
/// A driver's counter may tick a little after the time that we work out for it.
constexpr Duration kCounterRetry = 250us;

std::uint32_t widen_565(std::uint16_t pixel) {
  const std::uint32_t red = pixel >> 11;
  const std::uint32_t green = pixel >> 5 & 63;
  const std::uint32_t blue = pixel & 31;
  return 0xff000000 | (red << 3 | red >> 2) << 16 | (green << 2 | green >> 4) << 8 |
         (blue << 3 | blue >> 2);
}

}  // namespace

bool has_signalled(const OwnedFd& fence) {
  pollfd request{.fd = fence.get(), .events = POLLIN};
  return poll(&request, 1, 0) > 0;
}

Screen::Screen(EventLoop& loop, std::size_t index, std::string name, const Mode& mode)
    : loop_(loop),
      index_(index),
      name_(std::move(name)),
      mode_(mode),
      clock_{0, loop.origin(), mode.rate} {}

Screen::~Screen() = default;

RefreshClock Screen::clock() {
  read_counter();
  return clock_;
}

std::int64_t Screen::next_refresh() {
  const std::int64_t next =
      read_counter() ? clock_.refresh + 1 : clock_.first_after(loop_.exact_now());
  return std::max(next, last_flip_ + 1);
}

void Screen::set_on(bool on) {
  const bool was_visible = visible();
  on_ = on;
  dark_ |= !on;
  if (visible() != was_visible) announce();
  if (!flight_) settle();
}

Pixmap Screen::screenshot() const {
  if (!front_) return {};
  const PixelView& source = front_->memory.pixels();
  Pixmap picture(source.width, source.height);
  for (int y = 0; y < source.height; ++y) {
    std::uint32_t* row = &picture.at(0, y);
    if (dark_) {
      std::fill_n(row, source.width, 0xff000000);
    } else if (source.layout == PixelLayout::Rgb565) {
      const auto* narrow = reinterpret_cast<const std::uint16_t*>(source.row(y));
      std::transform(narrow, narrow + source.width, row, widen_565);
    } else {
      const auto* wide = reinterpret_cast<const std::uint32_t*>(source.row(y));
      std::transform(wide, wide + source.width, row, [](auto pixel) { return pixel | 0xff000000; });
    }
  }
  return picture;
}

bool Screen::attach(ScreenClient& client) {
  if (client_ != nullptr) return false;
  client_ = &client;
  redraw_all_ = true;
  return true;
}

void Screen::detach() {
  client_ = nullptr;
  wake_.reset();
  if (flight_) flight_->orphan = true;
  if (flight_ && flight_->stage == Flight::Stage::Fenced) {
    loop_.unwatch(flight_->fence.get());
    flight_.reset();
  }
  loop_.set_timer();
}

Result<> Screen::adopt(Framebuffer& framebuffer) {
  framebuffer.id = ++adopted_;
  return {};
}

bool Screen::fits(const Framebuffer& framebuffer) const {
  const BufferShape& shape = framebuffer.shape;
  return shape.width == mode_.width && shape.height == mode_.height && shape.layout == mode_.layout;
}

Result<> Screen::commit(FramebufferRef framebuffer, const Damage& damage, OwnedFd fence) {
  if (flight_) return fail("{} is busy: a commit is in flight", name_);
  if (framebuffer->id == 0) return fail("{} cannot show a buffer that is not its own", name_);
  if (!fits(*framebuffer)) return fail("{} cannot show a buffer that differs from its mode", name_);
  const bool fenced = fence && !takes_fences() && !has_signalled(fence);
  if (fenced) SL_TRY(loop_.watch(fence.get()));
  flight_ = Flight{std::move(framebuffer), damage, std::move(fence), Flight::Stage::Fenced};
  flight_->first_try = loop_.exact_now();
  return fenced ? Result<>() : send();
}

void Screen::wake_after(std::int64_t refresh) {
  const Instant now = loop_.exact_now();
  const Instant due = clock_.time_of(refresh);
  wake_ = due > now ? due : now + kCounterRetry;
}

Result<> Screen::send() {
  Flight& flight = *flight_;
  flight.refresh = next_refresh();
  if (visible() && fits(*flight.framebuffer)) {
    if (std::exchange(redraw_all_, false))
      flight.damage = Damage::within(mode_.width, mode_.height);
    flight.stage = Flight::Stage::Sent;
    const Instant now = loop_.exact_now();
    flight.deadline = now + patience();
    const Result<Answer> answer = submit(flight);
    if (!answer) {
      flight_.reset();
      return Failure(answer.error());
    }
    if (*answer == Answer::Sent) return {};
    if (now - flight.first_try > 3 * kFlipTimeout) {
      return fail("{} has been too busy to take a frame for {:.0f} s; see the kernel's log", name_,
                  to_seconds(now - flight.first_try));
    }
    flight.stage = Flight::Stage::Unsent;
    flight.deadline = now + kBusyRetry;
    return {};
  }
  flight.dropped = true;
  redraw_all_ = true;
  end_at(flight.refresh);
  return {};
}

Result<> Screen::advance_flight() {
  Flight& flight = *flight_;
  const Instant now = loop_.exact_now();
  if (flight.stage == Flight::Stage::Fenced) {
    if (!has_signalled(flight.fence)) return {};
    loop_.unwatch(flight.fence.get());
    flight.first_try = now;
    return send();
  }
  if (now < flight.deadline) return {};
  if (flight.stage == Flight::Stage::Unsent) return send();
  if (flight.stage == Flight::Stage::Timed) {
    land(flight.refresh);
    return {};
  }
  flight.deadline = now + patience();
  return on_overdue(flight);
}

Result<> Screen::advance() {
  if (flight_) SL_TRY(advance_flight());
  if (flight_) return {};
  settle();
  wake_.reset();
  return client_ != nullptr ? client_->on_idle() : Result<>();
}

std::optional<Instant> Screen::deadline() const {
  if (flight_) {
    return flight_->stage == Flight::Stage::Fenced ? std::optional<Instant>() : flight_->deadline;
  }
  const std::optional<Instant> driver = driver_deadline();
  return driver && (!wake_ || *driver < *wake_) ? driver : wake_;
}

void Screen::land(std::int64_t refresh) {
  const bool dropped = flight_->dropped;
  const bool orphan = flight_->orphan;
  if (!dropped) {
    front_ = std::move(flight_->framebuffer);
    dark_ = !on_;
  }
  flight_.reset();
  last_flip_ = refresh;
  if (client_ == nullptr || orphan) return;
  client_->on_flip({.dropped = dropped,
                    .estimated = estimated(),
                    .refresh = refresh,
                    .time = clock_.time_of(refresh)});
}

void Screen::flipped() {
  land(clock_.refresh);
}

void Screen::taken() {
  // The answer trails the commit, so one that is a little late still counts for its refresh.
  end_at(std::max(flight_->refresh, clock_.first_after(loop_.exact_now() - clock_.period() / 2)));
}

void Screen::end_at(std::int64_t refresh) {
  flight_->stage = Flight::Stage::Timed;
  flight_->refresh = refresh;
  flight_->deadline = clock_.time_of(refresh);
}

void Screen::resend() {
  flight_->stage = Flight::Stage::Unsent;
  flight_->deadline = loop_.exact_now();
}

void Screen::set_clock(std::int64_t refresh, Instant time) {
  clock_.refresh = refresh;
  clock_.time = time;
}

void Screen::set_mode(const Mode& mode) {
  if (mode == mode_) return;
  if (mode.rate != mode_.rate) {
    const std::int64_t latest = clock_.first_after(loop_.exact_now()) - 1;
    clock_ = {latest, clock_.time_of(latest), mode.rate};
  }
  mode_ = mode;
  if (visible()) announce();
}

void Screen::set_reachable(bool reachable) {
  const bool was_visible = visible();
  reachable_ = reachable;
  if (visible() != was_visible) announce();
}

void Screen::start_sequence() {
  ++sequence_;
  redraw_all_ = true;
}

void Screen::announce() {
  start_sequence();
  loop_.post({visible() ? OutputEvent::Kind::Changed : OutputEvent::Kind::Hidden, index_});
}

}  // namespace steadylight::present
