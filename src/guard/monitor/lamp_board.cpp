#include "guard/monitor/lamp_board.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "guard/process/shared_memory.h"

namespace steadylight::guard {
namespace {

/// The last values that one writer added. All zeros is an empty one.
template <typename T, std::size_t kSize>
class SharedRing {
 public:
  std::uint64_t count() const { return count_; }

  void add(const T& value) {
    const auto words = std::bit_cast<Words>(value);
    auto& entry = entries_[count_ % kSize];
    for (std::size_t i = 0; i < words.size(); ++i) entry[i] = words[i];
    ++count_;
  }

  /// Empty if the writer has begun to use its place again.
  std::optional<T> at(std::uint64_t index) const {
    if (index >= count_) return std::nullopt;
    Words words;
    std::ranges::copy(entries_[index % kSize], words.begin());
    if (count_ - index >= kSize) return std::nullopt;
    return std::bit_cast<T>(words);
  }

 private:
  using Words = std::array<std::uint64_t, sizeof(T) / sizeof(std::uint64_t)>;

  std::atomic<std::uint64_t> count_;
  std::array<std::array<std::atomic<std::uint64_t>, std::tuple_size_v<Words>>, kSize> entries_;
};

}  // namespace

struct LampBoard::Shared {
  std::atomic<std::size_t> slots;
  SharedRing<Instant, 4> passes;
  std::array<SharedRing<TelltaleMemory, 2>, kMaxLamps> memories;
  std::array<SharedRing<LampView, 4>, kMaxLamps> views;
};

Result<LampBoard> LampBoard::create() {
  SL_TRY_ASSIGN(const auto memory, map_shared(sizeof(Shared)));
  LampBoard board;
  // New pages are zeros. Constructing it would touch them all.
  board.shared_ = std::static_pointer_cast<Shared>(memory);
  return board;
}

void LampBoard::post(std::size_t slot, const LampView& view) const {
  shared_->views.at(slot).add(view);
  if (slot >= shared_->slots) shared_->slots = slot + 1;
}

void LampBoard::keep(std::size_t lamp, const TelltaleMemory& memory) const {
  shared_->memories.at(lamp).add(memory);
}

void LampBoard::note_pass(Instant read) const {
  shared_->passes.add(read);
}

std::size_t LampBoard::slots() const {
  return std::min(shared_->slots.load(), kMaxLamps);
}

std::uint64_t LampBoard::posts(std::size_t slot) const {
  return shared_->views.at(slot).count();
}

std::optional<LampView> LampBoard::view(std::size_t slot, std::uint64_t post) const {
  return shared_->views.at(slot).at(post);
}

std::uint64_t LampBoard::memories(std::size_t lamp) const {
  return shared_->memories.at(lamp).count();
}

std::optional<TelltaleMemory> LampBoard::memory(std::size_t lamp) const {
  std::optional<TelltaleMemory> memory;
  while (!memory && memories(lamp) > 0) memory = shared_->memories[lamp].at(memories(lamp) - 1);
  return memory;
}

std::optional<Instant> LampBoard::last_pass(Instant up_to) const {
  for (std::uint64_t pass = shared_->passes.count(); pass > 0; --pass) {
    const std::optional<Instant> read = shared_->passes.at(pass - 1);
    if (!read || *read <= up_to) return read;
  }
  return std::nullopt;
}

}  // namespace steadylight::guard
