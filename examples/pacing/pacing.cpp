// A bar that crosses the screen every two seconds, on a swap chain of its own. After a glitch it is
// where it would have been without one. It is red while the pacer corrects, and amber under
// overload.
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <thread>

#include "options.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/present/frame_log.h"

namespace {

using namespace steadylight;
using namespace steadylight::present;

/// What waits on `fd`. Never blocks.
std::string read_waiting(int fd) {
  pollfd input{.fd = fd, .events = POLLIN};
  std::array<char, 4096> bytes;
  const ssize_t size = poll(&input, 1, 0) > 0 ? read(fd, bytes.data(), bytes.size()) : 0;
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

void draw_bar(const PixelView& pixels, Duration time, std::uint32_t color) {
  const int width = pixels.width / 32;
  const auto left = static_cast<int>(std::fmod(to_seconds(time) / 2, 1) * (pixels.width - width));
  for (int y = 0; y < pixels.height; ++y) {
    auto* row = reinterpret_cast<std::uint32_t*>(pixels.row(y));
    std::fill_n(row, pixels.width, 0xff101418);
    std::fill_n(row + left, width, color);
  }
}

class MovingBar {
 public:
  MovingBar(Output& output, SwapChain chain, const Options& options)
      : output_(output),
        chain_(std::move(chain)),
        pacer_(chain_.queue_length(), options.content_rate),
        options_(options) {}

  Result<> run() {
    const Instant start = output_.now();
    if (!options_.frame_log.empty()) {
      SL_TRY_ASSIGN(log_, FrameLog::create({options_.frame_log, "pacing", output_.kind(), start}));
    }
    if (!options_.clock.empty()) {
      clock_.reset(open(options_.clock.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
      if (!clock_) return fail_errno(options_.clock);
    }
    while (!quit_ && to_seconds(output_.now() - start) < options_.seconds.value_or(INFINITY)) {
      SL_TRY(take_keys());
      SL_TRY(wait_until_waiting(chain_.queue_length() - 1));
      pacer_.observe(chain_.statistics());
      follow_clock();
      SL_TRY(present_frame());
    }
    SL_TRY(wait_until_waiting(0));
    fmt::print("{} presents, {} recoveries, {} restarts\n", chain_.last_present_count(),
               pacer_.counts().recoveries, pacer_.counts().restarts);
    return log_ ? log_->finish() : Result<>();
  }

 private:
  Result<> wait_until_waiting(int presents) {
    SL_TRY(output_.dispatch());
    SL_TRY(chain_.wait_until_waiting(presents));
    while (const auto report = chain_.next_report()) {
      if (log_) SL_TRY(log_->complete(0, *report));
    }
    return {};
  }

  Result<> present_frame() {
    const PacedFrame frame = pacer_.plan();
    FrameWork work{.process_id = getpid(),
                   .started = output_.now(),
                   .animation_time = frame.animation_time,
                   .target = frame.target,
                   .action = frame.action};
    Present request{.interval = frame.interval, .force_immediate = frame.force_immediate};
    if (frame.draw) {
      SL_TRY_ASSIGN(const BackBuffer buffer, chain_.acquire());
      const std::uint32_t color = frame.action != PacingAction::None ? 0xffff4040
                                  : pacer_.extra_repeats() > 0       ? 0xffffb020
                                                                     : 0xffffffff;
      draw_bar(buffer.pixels, frame.animation_time, color);
      if (overloaded_) std::this_thread::sleep_for(refreshes(14) / 10);
      request.buffer = buffer.index;
      work.damaged_pixels = std::int64_t{buffer.shape.width} * buffer.shape.height;
    }
    work.drawn = output_.now();
    SL_TRY_ASSIGN(const std::optional<PresentId> id, chain_.present(request));
    pacer_.presented(*id, work.drawn - work.started);
    if (log_) log_->add({0, *id, work.drawn, output_.now()}, request, work);
    return {};
  }

  /// Takes the newest whole line as the outside clock's position now.
  void follow_clock() {
    if (!clock_) return;
    clock_text_ += read_waiting(clock_.get());
    for (std::size_t end; (end = clock_text_.find('\n')) != std::string::npos;) {
      const double seconds = std::strtod(clock_text_.c_str(), nullptr);
      clock_text_.erase(0, end + 1);
      const bool newest = clock_text_.find('\n') == std::string::npos;
      if (newest && seconds > 0 && seconds < 1e9)
        pacer_.follow(from_seconds(seconds), output_.now());
    }
  }

  Result<> take_keys() {
    std::string keys = read_waiting(STDIN_FILENO);
    while (const auto event = output_.next_event()) {
      quit_ |= event->kind == OutputEvent::Kind::Closed;
      if (event->kind == OutputEvent::Kind::KeyDown && event->key.size() == 1) keys += event->key;
    }
    for (const char key : keys) {
      quit_ |= key == 'q';
      overloaded_ ^= key == 'o';
      if (key >= '1' && key <= '9') SL_TRY(stall(refreshes(key - '0')));
      if (key == 'r') SL_TRY(stall(std::chrono::milliseconds(1500)));
    }
    return {};
  }

  /// Lets the queue run dry, and then presents nothing for a while.
  Result<> stall(Duration span) {
    SL_TRY(wait_until_waiting(0));
    std::this_thread::sleep_for(span);
    return {};
  }

  Duration refreshes(int count) const { return output_.display(0).mode().rate.span(count); }

  Output& output_;
  SwapChain chain_;
  Pacer pacer_;
  const Options& options_;
  std::optional<FrameLog> log_;
  OwnedFd clock_;
  std::string clock_text_;
  bool overloaded_ = false;
  bool quit_ = false;
};

Result<> show(const Options& options) {
  SL_TRY_ASSIGN(const auto output, open_output(options.output));
  SL_TRY_ASSIGN(SwapChain chain,
                SwapChain::create(output->display(0), {.back_buffers = options.back_buffers}));
  return MovingBar(*output, std::move(chain), options).run();
}

}  // namespace

int main(int argc, char** argv) {
  const Result<Options> options = parse_options(argc, argv);
  if (!options) {
    fmt::print(stderr, "pacing: {}\n{}", options.error().message, kUsage);
    return 2;
  }
  const Result<> shown = show(*options);
  if (!shown) fmt::print(stderr, "pacing: {}\n", shown.error().message);
  return shown ? 0 : 1;
}
