#include "signals/table/shared_table.h"

#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/check.h"
#include "base/timespec.h"

namespace steadylight::signals {
namespace {

static_assert(std::atomic<Instant>::is_always_lock_free &&
              std::atomic<double>::is_always_lock_free);

/// Takes `count` objects, whose bytes are all zero, from the mapping.
template <typename T>
std::span<T> carve(std::byte*& memory, std::size_t count) {
  return {reinterpret_cast<T*>(std::exchange(memory, memory + count * sizeof(T))), count};
}

}  // namespace

Result<std::shared_ptr<SharedTable>> SharedTable::create(std::size_t signal_count, Timing timing) {
  SL_CHECK(signal_count <= kMaxSignals);
  const std::size_t bytes =
      kViewers.size() * sizeof(Channel) + signal_count * (sizeof(Slot) + sizeof(Texts));
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) return fail_errno("cannot map the signal table");
  auto table = std::make_shared<SharedTable>();
  table->memory_ = {address, [bytes](void* mapped) { munmap(mapped, bytes); }};
  auto* memory = static_cast<std::byte*>(address);
  table->channels_ = carve<Channel>(memory, kViewers.size());
  table->slots_ = carve<Slot>(memory, signal_count);
  table->texts_ = carve<Texts>(memory, signal_count);
  for (std::size_t i = 0; i < kViewers.size(); ++i) {
    table->channels_[i].timer = Instant::max();
    if (timing == Timing::Virtual) continue;
    table->doorbells_[i].reset(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    table->timers_[i].reset(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK));
    if (!table->doorbells_[i] || !table->timers_[i])
      return fail_errno("cannot make the signal table's wake-ups");
  }
  return table;
}

Sample SharedTable::read(SignalId id, TextBuffer& text) const {
  constexpr auto kOrder = std::memory_order_acquire;
  const Slot& slot = slots_[index_of(id)];
  while (true) {
    const std::uint64_t version = slot.version;
    const Copy& copy = slot.copies[version % 2];
    Sample sample;
    if (copy.has_data.load(kOrder)) {
      const std::size_t size = std::min<std::size_t>(copy.text_size.load(kOrder), text.size());
      for (std::size_t at = 0; at < size; at += sizeof(Word)) {
        const std::uint64_t word =
            texts_[index_of(id)][version % 2][at / sizeof(Word)].load(kOrder);
        std::memcpy(&text[at], &word, sizeof word);
      }
      sample.value = {true, copy.number.load(kOrder), {text.data(), size}};
      sample.deadline = copy.deadline.load(kOrder);
    }
    sample.arrival = copy.arrival.load(kOrder);
    // Only a write that was finished moves the version, so a dead writer cannot hold us here.
    if (slot.version == version) return sample;
  }
}

ViewerSet SharedTable::write(SignalId id, const Sample& sample) {
  constexpr auto kOrder = std::memory_order_release;
  const std::string_view text = sample.value.text;
  SL_CHECK(text.size() <= kMaxTextBytes);
  TextBuffer earlier_text;
  const Sample earlier = read(id, earlier_text);
  Slot& slot = slots_[index_of(id)];
  const std::uint64_t version = slot.version + 1;
  for (std::size_t at = 0; at < text.size(); at += sizeof(Word)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &text[at], std::min(sizeof word, text.size() - at));
    texts_[index_of(id)][version % 2][at / sizeof(Word)].store(word, kOrder);
  }
  Copy& copy = slot.copies[version % 2];
  copy.has_data.store(sample.value.has_data, kOrder);
  copy.text_size.store(text.size(), kOrder);
  copy.number.store(sample.value.number, kOrder);
  copy.arrival.store(sample.arrival, kOrder);
  copy.deadline.store(sample.deadline, kOrder);
  slot.version = version;

  const ViewerSet waiting = slot.timed_out != 0 ? slot.timed_out.exchange(0) : 0;
  const bool sooner = sample.value.has_data && sample.deadline < earlier.deadline;
  return slot.watchers & (sooner || sample.value != earlier.value ? ~ViewerSet{0} : waiting);
}

ViewerSet SharedTable::mark(SignalId id, ViewerSet viewers) {
  const std::uint64_t bit = std::uint64_t{1} << index_of(id) % 64;
  for (const Viewer viewer : kViewers)
    if ((viewers & bit_of(viewer)) != 0 &&
        (channel(viewer).changes[index_of(id) / 64].fetch_or(bit) & bit) != 0)
      viewers &= ~bit_of(viewer);
  return viewers;
}

void SharedTable::ring(ViewerSet viewers) const {
  for (const Viewer viewer : kViewers)
    if (real_time() && (viewers & bit_of(viewer)) != 0) eventfd_write(doorbell_fd(viewer), 1);
}

void SharedTable::take_changes(Viewer viewer, std::vector<SignalId>& ids) {
  for (std::size_t first = 0; first < size(); first += 64) {
    Word& word = channel(viewer).changes[first / 64];
    for (std::uint64_t bits = word != 0 ? word.exchange(0) : 0; bits != 0; bits &= bits - 1)
      ids.push_back(static_cast<SignalId>(first + std::countr_zero(bits)));
  }
}

void SharedTable::watch(Viewer viewer, std::span<const SignalId> ids) {
  for (Slot& slot : slots_) slot.watchers &= ~bit_of(viewer);
  for (const SignalId id : ids) slots_[index_of(id)].watchers |= bit_of(viewer);
  ++channel(viewer).watch_count;
}

void SharedTable::set_timer(Viewer viewer, Instant time) {
  if (!real_time()) return;
  itimerspec setting{};
  // A time of zero would stop the timer.
  if (time != Instant::max())
    setting.it_value = to_timespec(std::max(time.time_since_epoch(), Duration(1)));
  channel(viewer).timer = time;
  SL_CHECK(timerfd_settime(timer_fd(viewer), TFD_TIMER_ABSTIME, &setting, nullptr) == 0);
}

}  // namespace steadylight::signals
