#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "present/chain/buffer_pool.h"
#include "present/output/screen.h"

namespace steadylight::present {

/// The presents that wait. It commits each in the refresh before it is due, and reports its fate.
class PresentQueue final : public ScreenClient {
 public:
  struct Entry {
    /// With no framebuffer, the current picture stays.
    Picture picture;
    OwnedFd fence;
    int interval = 1;
    std::int64_t not_before = 0;
    /// It was drawn for an earlier mode.
    bool void_frame = false;
    PresentId id = 0;
    bool committed = false;
    /// With no framebuffer: the refresh for which it stands, once it is first in the queue.
    std::optional<std::int64_t> repeat_at;
  };

  PresentQueue(Screen& screen, int length);

  int size() const { return static_cast<int>(entries_.size()); }
  bool can_replace() const { return !entries_.empty() && !entries_.back().committed; }
  /// With `replace`, it takes the slot of the newest present if that is not committed.
  Result<PresentId> push(Entry entry, bool replace);

  PresentId last_id() const { return last_id_; }
  /// The newest present that appeared in the screen's current sequence.
  std::optional<PresentReport> last_shown() const;
  std::optional<PresentReport> next_report();

  void on_flip(PresentReport report) override;
  Result<> on_idle() override;

 private:
  void replace_newest(Entry& entry);
  void record(const PresentReport& report);
  PresentReport report_at(std::int64_t refresh, bool dropped) const;

  Screen& screen_;
  std::vector<Entry> entries_;
  PresentId last_id_ = 0;
  std::optional<std::int64_t> last_refresh_;
  std::optional<PresentReport> last_shown_;
  std::int64_t last_shown_sequence_ = 0;
  bool lost_damage_ = false;
  std::array<PresentReport, 256> reports_;
  std::size_t reports_written_ = 0;
  std::size_t reports_read_ = 0;
};

}  // namespace steadylight::present
