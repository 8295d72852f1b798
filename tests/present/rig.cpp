#include "rig.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/matching_paths.h"

namespace steadylight::present {
namespace {

/// The kernel's sw_sync interface, for which it installs no header.
struct SwSyncFence {
  std::uint32_t value;
  std::array<char, 32> name;
  std::int32_t fence;
};
constexpr auto kCreateFence = _IOWR('W', 0, SwSyncFence);
constexpr auto kAdvanceTimeline = _IOW('W', 1, std::uint32_t);

}  // namespace

OutputSettings small_virtual_output() {
  return {.kind = OutputKind::Virtual,
          .displays = {{.width = 64, .height = 48}},
          .virtual_clock = true};
}

std::string guest_gpu() {
  const char* gpu = std::getenv("KMS_VM_GPU");
  return gpu != nullptr ? gpu : "";
}

int open_descriptor_count() {
  return static_cast<int>(matching_paths("/proc/self/fd/*").size());
}

void fill(const PixelView& pixels, const PixelRect& area, std::uint32_t color) {
  for (int y = area.top; y < area.bottom; ++y) {
    if (pixels.layout == PixelLayout::Rgb565) {
      std::fill_n(reinterpret_cast<std::uint16_t*>(pixels.row(y)) + area.left, area.width(), color);
    } else {
      std::fill_n(reinterpret_cast<std::uint32_t*>(pixels.row(y)) + area.left, area.width(), color);
    }
  }
}

TestFence::TestFence() {
  if (guest_gpu().empty()) {
    fd_.reset(eventfd(0, EFD_CLOEXEC));
    return;
  }
  timeline_.reset(open("/sys/kernel/debug/sync/sw_sync", O_RDWR | O_CLOEXEC));
  SwSyncFence request{.value = 1};
  EXPECT_EQ(ioctl(timeline_.get(), kCreateFence, &request), 0);
  fd_.reset(request.fence);
}

void TestFence::signal() const {
  const std::uint32_t step = 1;
  EXPECT_EQ(timeline_ ? ioctl(timeline_.get(), kAdvanceTimeline, &step) : eventfd_write(fd(), 1),
            0);
}

Rig::Rig(const OutputSettings& settings, const SwapChainSettings& chain_settings)
    : output(must(open_output(settings))),
      display(output->display(0)),
      chain(must(SwapChain::create(display, chain_settings))) {}

PresentId Rig::show(std::uint32_t color, Present request) {
  const BackBuffer buffer = must(chain.acquire());
  fill(buffer.pixels, {0, 0, buffer.shape.width, buffer.shape.height}, color);
  request.buffer = buffer.index;
  return must(chain.present(request)).value();
}

std::vector<PresentReport> Rig::drain() {
  must(chain.wait_until_waiting(0));
  std::vector<PresentReport> reports;
  while (const auto report = chain.next_report()) reports.push_back(*report);
  return reports;
}

void Rig::run_for(Duration span) {
  const Instant end = output->now() + span;
  while (output->now() < end) must(output->wait(end));
}

std::vector<OutputEvent::Kind> Rig::events() {
  std::vector<OutputEvent::Kind> kinds;
  while (const auto event = output->next_event()) kinds.push_back(event->kind);
  return kinds;
}

OutputEvent Rig::await(OutputEvent::Kind kind) {
  const Instant end = output->now() + std::chrono::seconds(60);
  while (output->now() < end) {
    while (const auto event = output->next_event()) {
      if (event->kind == kind) return *event;
    }
    must(output->wait(end));
  }
  throw std::runtime_error("the event did not come");
}

std::uint32_t Rig::color() {
  return display.screenshot().pixels.at(0) & 0xffffff;
}

}  // namespace steadylight::present
