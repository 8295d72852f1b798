#include "guard/process/carryover.h"

#include <array>
#include <atomic>
#include <cstring>

#include "guard/process/shared_memory.h"

namespace steadylight::guard {

struct Carryover::Shared {
  /// More than the largest TOML can ask for. Only the pages in use cost memory.
  static constexpr std::size_t kCapacity = std::size_t{16} << 20;

  struct Copy {
    std::size_t size;
    std::size_t pieces;
    std::array<std::byte, kCapacity> bytes;
  };
  /// A save fills the copy that is not in use, and then counts this up.
  std::atomic<std::uint64_t> saves;
  std::array<Copy, 2> copies;
};

Result<Carryover> Carryover::create() {
  SL_TRY_ASSIGN(const auto memory, map_shared(sizeof(Shared)));
  Carryover carryover;
  carryover.shared_ = std::static_pointer_cast<Shared>(memory);
  return carryover;
}

void Carryover::save(const KeptState& state) const {
  if (state.size_ > Shared::kCapacity) return;
  Shared::Copy& copy = shared_->copies[(shared_->saves + 1) % 2];
  copy.size = state.size_;
  copy.pieces = state.pieces_.size();
  std::byte* to = copy.bytes.data();
  for (const std::span<std::byte> piece : state.pieces_) {
    std::memcpy(to, piece.data(), piece.size());
    to += piece.size();
  }
  ++shared_->saves;
}

bool Carryover::restore(const KeptState& state) const {
  const std::uint64_t saves = shared_->saves;
  if (saves == 0) return false;
  const Shared::Copy& copy = shared_->copies[saves % 2];
  if (copy.size != state.size_ || copy.pieces != state.pieces_.size()) return false;
  const std::byte* from = copy.bytes.data();
  for (const std::span<std::byte> piece : state.pieces_) {
    std::memcpy(piece.data(), from, piece.size());
    from += piece.size();
  }
  return true;
}

}  // namespace steadylight::guard
