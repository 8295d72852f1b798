#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "guard/monitor/stencil.h"
#include "guard/telltale.h"

namespace steadylight::guard {

/// One node of a telltale, in the frames from some time on.
struct LampView {
  /// When the renderer read the signals for the first of those frames.
  Instant since = Instant::min();
  /// The place of its rule in LampRules.
  std::uint32_t lamp = 0;
  /// What the renderer made of the rule.
  bool lit = false;
  /// Empty while the design has no place for the lamp, or while a transition passes over it.
  Stencil stencil;
};

/// Shared memory in which one display's renderer says where its telltales are, and what their rules
/// remember. It outlives renderers. Nobody takes a lock, and a writer that is killed mid-write
/// leaves the earlier entries whole. Create it before any fork. Copies are the same board.
class LampBoard {
 public:
  static Result<LampBoard> create();

  // For one renderer at a time. Lamps and slots are below kMaxLamps.
  void post(std::size_t slot, const LampView& view) const;
  void keep(std::size_t lamp, const TelltaleMemory& memory) const;
  void note_pass(Instant read) const;

  /// One more than the highest that was ever posted to.
  std::size_t slots() const;
  /// Counts the posts to a slot.
  std::uint64_t posts(std::size_t slot) const;
  /// Empty unless it is one of the last three.
  std::optional<LampView> view(std::size_t slot, std::uint64_t post) const;
  /// Counts the calls of keep() for a lamp.
  std::uint64_t memories(std::size_t lamp) const;
  std::optional<TelltaleMemory> memory(std::size_t lamp) const;
  /// When the signals were read for the last pass up to that time, if it was one of the last three.
  std::optional<Instant> last_pass(Instant up_to) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace steadylight::guard
