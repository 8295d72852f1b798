#pragma once

#include <array>
#include <string>

#include "app/record/journal.h"
#include "app/record/witness.h"
#include "steadylight/signals/catalogue.h"

namespace steadylight::app {

/// Writes what goes into an engine to a journal, with a snapshot every few seconds from which a
/// replay can start. After the first pass it allocates nothing.
class Chronicler final : public Witness {
 public:
  /// Borrows `catalogue`.
  Chronicler(Journal journal, const signals::Catalogue& catalogue)
      : journal_(std::move(journal)), catalogue_(catalogue) {}

  void note_action(const Action& action) override;
  void begin_pass(Instant read, Instant shown, int width, int height) override;
  void after_reading(std::span<const signals::SignalId> changed,
                     std::span<const signals::Value> values) override;
  void end_pass(const Engine& engine, const PassEnd& end) override;

 private:
  bool is_snapshot_due(bool settled) const;
  void make_room();

  Journal journal_;
  const signals::Catalogue& catalogue_;
  std::string entry_;
  std::string state_;
  std::array<int, 2> size_{};
  Instant shown_;
  std::uint32_t round_ = 0;
  /// Since this engine began or took over.
  std::uint64_t passes_ = 0;
  Instant snapshot_time_;
  std::uint64_t snapshot_end_ = 0;
};

}  // namespace steadylight::app
