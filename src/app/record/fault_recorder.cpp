#include "app/record/fault_recorder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <map>

#include "app/logic/value_store.h"
#include "base/log.h"

namespace steadylight::app {
namespace {

constexpr Duration kRecordSpan = std::chrono::seconds(10);
// A crash loop must neither wear out the flash nor quickly push out the record of its first fault.
constexpr int kRecordsAtOnce = 4;
constexpr Duration kRecordInterval = std::chrono::minutes(1);

constexpr std::string_view kRecordSuffix = ".fault";

/// Drafts that a power cut left are not listed: the next record takes their number.
std::map<std::uint64_t, std::filesystem::path> numbered_records(const std::string& folder) {
  std::map<std::uint64_t, std::filesystem::path> records;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::uint64_t number = 0;
    const auto [rest, failure] = std::from_chars(name.data(), name.data() + name.size(), number);
    if (failure == std::errc() && rest == kRecordSuffix) records[number] = entry->path();
  }
  return records;
}

}  // namespace

Result<std::string> store_fault_record(const std::string& folder, std::string_view bytes) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return fail("{}: {}", folder, error.message());
  const OwnedFd lock(open((folder + "/.lock").c_str(), O_CREAT | O_RDONLY | O_CLOEXEC, 0644));
  if (!lock || flock(lock.get(), LOCK_EX) != 0) return fail_errno(folder);
  // A vehicle's clock may not be set, so they go by number.
  auto records = numbered_records(folder);
  const std::string name =
      fmt::format("{:06}{}", records.empty() ? 1 : records.rbegin()->first + 1, kRecordSuffix);
  for (; records.size() >= kMostFaultRecords; records.erase(records.begin()))
    std::filesystem::remove(records.begin()->second, error);
  SL_TRY(replace_state_file(folder, name, bytes));
  return folder + "/" + name;
}

Result<std::shared_ptr<const Evidence>> FaultRecorder::follow(const AppSpec& app,
                                                              const signals::SignalTable& table) {
  SL_TRY_ASSIGN(Journal journal, Journal::create());
  auto evidence = std::make_shared<const Evidence>(
      Evidence{app.display, std::move(journal), AppFiles(app), table.plan()});
  std::erase_if(followed_, [](const auto& earlier) { return earlier.expired(); });
  followed_.emplace_back(evidence);
  return evidence;
}

void FaultRecorder::note_flip(Instant time) {
  flips_[flip_count_++ % flips_.size()] = time;
  reap_savers();
}

void FaultRecorder::reap_savers() {
  for (auto saver = savers_.begin(); saver != savers_.end();)
    saver = saver->reap() ? savers_.erase(saver) : std::next(saver);
}

std::shared_ptr<const Evidence> FaultRecorder::evidence_for(const std::string& role) const {
  for (const auto& followed : followed_) {
    auto evidence = followed.lock();
    if (!evidence) continue;
    // Only the processes of later displays have a number.
    const bool numbered = role.find_first_of("0123456789") != std::string::npos;
    if (!numbered || role.ends_with(std::to_string(evidence->display + 1))) return evidence;
  }
  return nullptr;
}

bool FaultRecorder::may_save(Instant now) {
  reap_savers();
  paid_until_ = std::max(paid_until_, now);
  if (std::ssize(savers_) >= kRecordsAtOnce ||
      paid_until_ - now > (kRecordsAtOnce - 1) * kRecordInterval) {
    return false;
  }
  paid_until_ += kRecordInterval;
  return true;
}

void FaultRecorder::note_fault(const guard::Fault& fault) {
  const std::shared_ptr<const Evidence> evidence = evidence_for(fault.role);
  if (folder_.empty() || !evidence || !may_save(fault.time)) return;
  const std::uint64_t end = evidence->journal.end();
  const auto report = [](const Error& error) {
    log_warning("the fault was not recorded: {}", error.message);
  };
  auto saver = guard::Child::start("recorder", [&]() -> Result<> {
    // It finishes even if the run ends, and leaves the processor to the next renderer.
    signal(SIGTERM, SIG_IGN);
    setpriority(PRIO_PROCESS, 0, 10);
    return save(fault, *evidence, end).or_else(report);
  });
  if (!saver) return report(saver.error());
  savers_.push_back(std::move(*saver));
}

Result<> FaultRecorder::save(const guard::Fault& fault, const Evidence& evidence,
                             std::uint64_t end) const {
  const Instant wanted = fault.time - kRecordSpan;
  const std::string journal = evidence.journal.copy(end, wanted);
  RecordHeader header{.program_version = std::string(program_version()),
                      .role = fault.role,
                      .cause = fault.text,
                      .time = fault.time,
                      .unix_time = std::time(nullptr),
                      .display = evidence.display,
                      .files = evidence.files.hashes()};
  for (const signals::SignalInfo& signal : evidence.plan.catalogue().all())
    header.signal_names.push_back(signal.name);
  for (std::uint64_t age = std::min<std::uint64_t>(flip_count_, flips_.size()); age > 0; --age) {
    const Instant flip = flips_[(flip_count_ - age) % flips_.size()];
    if (flip >= wanted) header.flips.push_back(flip);
  }
  // A slow disk must not keep the supervisor's display and sockets open.
  close_range(STDERR_FILENO + 1, ~0U, 0);
  SL_TRY_ASSIGN(const auto path, store_fault_record(folder_, write_fault_record(header, journal)));
  log_info("the fault is recorded in {}; `run --replay` shows it", path);
  return {};
}

}  // namespace steadylight::app
