// The two members of Engine that only records use.

#include <cstring>

#include "app/engine.h"

namespace steadylight::app {

void Engine::save_state(std::string& bytes) const {
  bytes.clear();
  const auto add = [&](std::span<const std::byte> piece) {
    bytes.append(reinterpret_cast<const char*>(piece.data()), piece.size());
  };
  for (const std::span<std::byte> piece : watchers_.kept().pieces()) add(piece);
  for (const BoundLamp& lamp : binder_.lamps()) {
    const guard::TelltaleMemory memory = lamp.rule.memory();
    add(std::as_bytes(std::span(&memory, 1)));
  }
}

bool Engine::restore_state(std::string_view bytes) {
  std::string own;
  save_state(own);
  if (own.size() != bytes.size()) return false;
  const auto take = [&](std::span<std::byte> piece) {
    std::memcpy(piece.data(), bytes.data(), piece.size());
    bytes.remove_prefix(piece.size());
  };
  for (const std::span<std::byte> piece : watchers_.kept().pieces()) take(piece);
  for (BoundLamp& lamp : binder_.lamps()) {
    guard::TelltaleMemory memory;
    take(std::as_writable_bytes(std::span(&memory, 1)));
    lamp.rule.recall(memory);
  }
  return true;
}

}  // namespace steadylight::app
