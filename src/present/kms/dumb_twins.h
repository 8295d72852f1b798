#pragma once

#include <memory>
#include <vector>

#include "present/kms/card.h"
#include "present/output/damage.h"
#include "present/output/framebuffer.h"

namespace steadylight::present {

/// For a driver that cannot export its dumb buffers. Frames are then drawn in plain shared memory,
/// and each such buffer has a dumb twin that the screen shows. A twin is on screen exactly when its
/// buffer counts as shown, so none is written while it is scanned out.
class DumbTwins {
 public:
  /// Makes the twin, which lives as long as `framebuffer` and gives it its ID.
  Result<> add(const std::shared_ptr<Card>& card, Framebuffer& framebuffer);
  /// Copies what the twin lacks. `damage` is what differs from the frame of the last call.
  void update(const Framebuffer& framebuffer, const Damage& damage);

 private:
  struct Twin;
  std::vector<std::weak_ptr<Twin>> twins_;
};

}  // namespace steadylight::present
