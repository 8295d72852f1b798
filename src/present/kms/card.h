#pragma once

#include <memory>
#include <string>

#include "present/output/framebuffer.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/buffers/heap.h"
#include "steadylight/present/output.h"

namespace steadylight::present {

/// A DRM device of which we are master, with atomic mode setting switched on.
struct Card {
  /// Takes the inherited descriptor, the named device, or the first one with a screen.
  static Result<std::shared_ptr<Card>> open(const OutputSettings& settings);
  ~Card();

  std::string name;
  OwnedFd fd;
  /// Its dumb buffers if it can export them, and else plain memory.
  std::unique_ptr<buffers::Heap> heap;
  /// Whoever lent it stays master after us.
  bool inherited = false;
  std::uint32_t commits = 0;
};

/// Gives `framebuffer` its ID and registration, for the memory of a GEM handle.
Result<> add_framebuffer(const std::shared_ptr<Card>& card, std::uint32_t handle,
                         const Tiling& tiling, Framebuffer& framebuffer);

}  // namespace steadylight::present
