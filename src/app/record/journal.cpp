#include "app/record/journal.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>
#include <tuple>

#include "guard/process/shared_memory.h"

namespace steadylight::app {

struct Journal::Shared {
  struct Start {
    /// One more than its position, and 0 while it is being written.
    std::atomic<std::uint64_t> key;
    std::atomic<Instant> time;
    std::atomic<bool> preferred;
  };

  std::atomic<std::size_t> size;
  std::atomic<std::uint64_t> end;
  /// How far any writer may have written. It moves before the bytes do, and `end` after them.
  std::atomic<std::uint64_t> claimed;
  std::atomic<std::uint64_t> start_count;
  std::array<Start, 64> starts;
  std::array<char, kMaxBytes> bytes;
};

Result<Journal> Journal::create() {
  SL_TRY_ASSIGN(const auto memory, guard::map_shared(sizeof(Shared)));
  Journal journal;
  journal.shared_ = std::static_pointer_cast<Shared>(memory);
  return journal;
}

void Journal::set_size(std::size_t bytes) const {
  if (size() == 0) shared_->size = std::min(bytes, kMaxBytes);
}

std::size_t Journal::size() const {
  return shared_->size;
}

std::uint64_t Journal::end() const {
  return shared_->end;
}

void Journal::touch_pages() const {
  madvise(shared_.get(), sizeof(Shared) - kMaxBytes + size(), MADV_POPULATE_WRITE);
}

void Journal::append(std::string_view entry) const {
  if (entry.empty() || entry.size() > size() / 2) return;
  const std::uint64_t after = end() + entry.size();
  shared_->claimed.exchange(std::max<std::uint64_t>(shared_->claimed, after));
  const std::size_t at = end() % size();
  const std::size_t first = entry.copy(&shared_->bytes[at], size() - at);
  entry.copy(shared_->bytes.data(), entry.size() - first, first);
  shared_->end.store(after, std::memory_order_release);
}

void Journal::append_start(std::string_view entry, Instant time, bool preferred) const {
  const std::uint64_t position = end();
  append(entry);
  if (end() == position) return;
  Shared::Start& start = shared_->starts[shared_->start_count++ % shared_->starts.size()];
  start.key = 0;
  start.time = time;
  start.preferred = preferred;
  start.key = position + 1;
}

std::string Journal::copy(std::uint64_t end, Instant wanted) const {
  std::string ring(shared_->bytes.data(), size());
  // A read-modify-write, so that the copy cannot move past it.
  const std::uint64_t claimed = shared_->claimed.fetch_add(0);

  // Preferred ones first, then those that are old enough, then the nearest to `wanted`.
  std::optional<std::tuple<bool, bool, std::int64_t>> best;
  std::uint64_t from = 0;
  for (const Shared::Start& start : shared_->starts) {
    const std::uint64_t key = start.key;
    const std::uint64_t position = key - 1;
    const bool old_enough = start.time.load() <= wanted;
    const auto order = static_cast<std::int64_t>(position);
    const std::tuple rank{start.preferred.load(), old_enough, old_enough ? order : -order};
    const bool usable =
        key != 0 && key == start.key && position < end && claimed - position <= ring.size();
    if (!usable || (best && rank < *best)) continue;
    best = rank;
    from = position;
  }
  if (!best) return {};
  std::ranges::rotate(ring, ring.begin() + static_cast<std::ptrdiff_t>(from % ring.size()));
  ring.resize(end - from);
  return ring;
}

}  // namespace steadylight::app
