#include "guard/warden/safe_screen_source.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace steadylight::guard {
namespace {

constexpr const char* kPreparerRole = "preparer";

Result<> prepare_into(int file, const Workload& workload) {
  constexpr int kBelowTheRenderer = 5;
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kBelowTheRenderer);
  SL_TRY_ASSIGN(const std::string bytes, workload.prepare_safe_screen());
  if (pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    return fail_errno("keeping its pictures");
  return {};
}

}  // namespace

SafeScreenSource::SafeScreenSource(CrewContext& context, const Workload& workload)
    : context_(context), workload_(workload) {
  if (workload.stand_ins.empty()) return;
  state_ = workload.stand_ins[0].screen ? SafeScreenState::Ready : SafeScreenState::Unavailable;
}

void SafeScreenSource::prepare() {
  if (state_ != SafeScreenState::Preparing || child_) return;
  if (const Result<> started = start_child(); !started) give_up(started.error().message);
}

Result<> SafeScreenSource::start_child() {
  file_.reset(memfd_create("safe-screen", MFD_CLOEXEC));
  if (!file_) return fail_errno("memfd_create");
  SL_TRY_ASSIGN(Child child, Child::start(kPreparerRole,
                                          [this] { return prepare_into(file_.get(), workload_); }));
  child_.emplace(std::move(child));
  return {};
}

void SafeScreenSource::reap() {
  const std::optional<Fate> fate = child_ ? child_->reap() : std::nullopt;
  if (!fate) return;
  child_.reset();
  if (fate->is_own_doing()) return give_up(fate->text);
  if (fate->kind != Fate::Kind::Finished) return prepare();
  state_ = SafeScreenState::Ready;
}

void SafeScreenSource::give_up(const std::string& cause) {
  state_ = SafeScreenState::Unavailable;
  context_.faults.note({kPreparerRole, "there is no safe screen: " + cause, context_.now()});
}

void SafeScreenSource::dismiss() const {
  if (child_) child_->send_signal(SIGKILL);
}

Result<SafeDisplay> SafeScreenSource::read(std::size_t display) const {
  if (!workload_.stand_ins.empty()) return *workload_.stand_ins[display].screen;
  std::string bytes(std::max<off_t>(lseek(file_.get(), 0, SEEK_END), 0), '\0');
  if (pread(file_.get(), bytes.data(), bytes.size(), 0) < 0) return fail_errno("the safe screen");
  SL_TRY_ASSIGN(SafeScreen screen, read_safe_screen(bytes, "the safe screen"));
  return std::move(screen.displays.at(display));
}

}  // namespace steadylight::guard
