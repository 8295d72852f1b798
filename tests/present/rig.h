#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "steadylight/base/owned_fd.h"
#include "steadylight/present/output.h"
#include "steadylight/present/swap_chain.h"
#include "steadylight/present/virtual_display.h"
#include "support/expectations.h"

namespace steadylight::present {

using test::fails_with;
using test::must;

/// 64x48 on the virtual clock.
OutputSettings small_virtual_output();
/// The driver of the guest's card, or "" outside kms-vm.
std::string guest_gpu();
int open_descriptor_count();

void fill(const PixelView& pixels, const PixelRect& area, std::uint32_t color);

/// A fence that a test signals.
class TestFence {
 public:
  TestFence();
  int fd() const { return fd_.get(); }
  void signal() const;

 private:
  OwnedFd timeline_;
  OwnedFd fd_;
};

/// An output with a swap chain on its first display.
struct Rig {
  explicit Rig(const OutputSettings& settings = small_virtual_output(),
               const SwapChainSettings& chain_settings = {});

  /// Presents a picture of one colour.
  PresentId show(std::uint32_t color, Present request = {});
  /// Waits for every present, and returns the reports not read before.
  std::vector<PresentReport> drain();
  void run_for(Duration span);
  std::vector<OutputEvent::Kind> events();
  /// Dispatches until such an event comes.
  OutputEvent await(OutputEvent::Kind kind);
  /// The colour of the first pixel on screen, without its alpha.
  std::uint32_t color();
  VirtualControls& controls() { return *virtual_controls(display); }

  std::unique_ptr<Output> output;
  Display& display;
  SwapChain chain;
};

}  // namespace steadylight::present
