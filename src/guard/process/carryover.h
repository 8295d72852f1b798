#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "steadylight/base/result.h"

namespace steadylight::guard {

/// The pieces of a process's state that its successor needs, such as latches and the bulb check.
/// They hold no pointers, and must stay where they are.
class KeptState {
 public:
  template <typename T>
  void keep(T& object) {
    keep_all(std::span(&object, 1));
  }

  template <typename T, std::size_t N>
  void keep_all(std::span<T, N> objects) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (objects.empty()) return;
    pieces_.emplace_back(std::as_writable_bytes(objects));
    size_ += objects.size_bytes();
  }

  /// Keeps a copy of `initial`, which lives as long as this does.
  template <typename T>
  T& make(const T& initial) {
    const auto object = std::make_shared<T>(initial);
    owned_.push_back(object);
    keep(*object);
    return *object;
  }

  std::span<const std::span<std::byte>> pieces() const { return pieces_; }

 private:
  friend class Carryover;

  std::vector<std::span<std::byte>> pieces_;
  std::vector<std::shared_ptr<void>> owned_;
  std::size_t size_ = 0;
};

/// Hands a KeptState from one process to the next. Create it before any fork; copies are the same
/// one. A process that is killed while it saves leaves the state before that whole.
class Carryover {
 public:
  static Result<Carryover> create();

  /// Allocates nothing.
  void save(const KeptState& state) const;
  /// False, with nothing changed, if no state of that shape was saved.
  bool restore(const KeptState& state) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace steadylight::guard
