#pragma once

#include <array>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "app/record/app_files.h"
#include "app/record/journal.h"
#include "guard/process/child.h"
#include "guard/report/fault_log.h"
#include "signals/table/table.h"

namespace steadylight::app {

/// What the record of one display is made from.
struct Evidence {
  std::size_t display = 0;
  Journal journal;
  AppFiles files;
  signals::SignalPlan plan;
};

/// A folder keeps this many, the newest.
inline constexpr std::size_t kMostFaultRecords = 16;

/// Saves `bytes` under the folder's next number, and removes the oldest records. Gives the path.
Result<std::string> store_fault_record(const std::string& folder, std::string_view bytes);

/// Saves a record after each fault, from a process of its own. For the supervisor's process.
class FaultRecorder {
 public:
  /// With an empty `state_folder`, nothing is saved.
  explicit FaultRecorder(const std::string& state_folder)
      : folder_(state_folder.empty() ? "" : state_folder + "/faults") {}

  /// Call it before the display's renderers are forked. The result is drawn on for as long as it
  /// lives and no older one of that display does.
  Result<std::shared_ptr<const Evidence>> follow(const AppSpec& app,
                                                 const signals::SignalTable& table);

  /// Neither blocks. The first allocates nothing.
  void note_flip(Instant time);
  void note_fault(const guard::Fault& fault);

 private:
  std::shared_ptr<const Evidence> evidence_for(const std::string& role) const;
  bool may_save(Instant now);
  Result<> save(const guard::Fault& fault, const Evidence& evidence, std::uint64_t end) const;
  void reap_savers();

  std::string folder_;
  std::vector<std::weak_ptr<const Evidence>> followed_;
  std::array<Instant, 1024> flips_{};
  std::uint64_t flip_count_ = 0;
  /// When all earlier records are paid for, at one each interval.
  Instant paid_until_;
  std::list<guard::Child> savers_;
};

}  // namespace steadylight::app
