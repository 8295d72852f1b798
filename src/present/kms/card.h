#pragma once

#include <memory>
#include <string>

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
  std::unique_ptr<buffers::Heap> heap;
  /// Whoever lent it stays master after us.
  bool inherited = false;
  std::uint32_t commits = 0;
};

}  // namespace steadylight::present
