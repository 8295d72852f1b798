#include <algorithm>

#include "present/output/drivers.h"
#include "present/output/mode_request.h"
#include "present/output/screen.h"
#include "steadylight/present/virtual_display.h"

namespace steadylight::present {
namespace {

/// Takes a commit at the first refresh after it, as hardware does.
class VirtualScreen final : public Screen, public VirtualControls {
 public:
  VirtualScreen(EventLoop& loop, std::size_t index, const Mode& mode)
      : Screen(loop, index, fmt::format("virtual-{}", index + 1), mode) {}

  buffers::Heap& heap() override { return *heap_; }

  void stall(int refreshes) override {
    stalled_until_ = next_refresh() + refreshes;
    if (flight() != nullptr && flight()->stage == Flight::Stage::Timed) take(*flight());
    loop().set_timer();
  }

  void set_feedback(bool on) override {
    feedback_ = on;
    start_sequence();
  }

  void change_mode(const Mode& mode) override { set_mode(mode); }
  void set_plugged(bool plugged) override { set_reachable(plugged); }

 private:
  bool has_feedback() const override { return feedback_; }

  Result<Answer> submit(const Flight& commit) override {
    take(commit);
    return Answer::Sent;
  }

  void take(const Flight& commit) { end_at(std::max(commit.refresh, stalled_until_)); }

  std::unique_ptr<buffers::Heap> heap_ = buffers::make_memfd_heap();
  std::int64_t stalled_until_ = 0;
  bool feedback_ = true;
};

class VirtualOutput final : public EventLoop {
 public:
  explicit VirtualOutput(bool virtual_clock) : EventLoop(OutputKind::Virtual, virtual_clock) {}

  Result<> open(const OutputSettings& settings) {
    SL_TRY(open_descriptors());
    for (const DisplaySettings& display : settings.displays) {
      SL_TRY_ASSIGN(const ModeRequest request, read_mode_request(display));
      add_screen<VirtualScreen>(request.mode(display.layout));
    }
    return {};
  }
};

}  // namespace

VirtualControls* virtual_controls(Display& display) {
  return dynamic_cast<VirtualControls*>(&display);
}

Result<std::unique_ptr<Output>> open_virtual_output(const OutputSettings& settings) {
  auto output = std::make_unique<VirtualOutput>(settings.virtual_clock);
  SL_TRY(output->open(settings));
  return output;
}

}  // namespace steadylight::present
