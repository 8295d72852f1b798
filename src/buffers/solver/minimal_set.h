#pragma once

#include <span>
#include <vector>

namespace steadylight::buffers {

/// Adds to `kept` those of `items` without which `others` would pass. Halving takes n log n steps
/// where dropping one item at a time would take n squared.
template <typename State, typename Item, typename Add, typename Fails>
void keep_needed(State others, std::span<const Item> items, const Add& add, const Fails& fails,
                 std::vector<Item>& kept) {
  if (items.empty() || fails(others)) return;
  if (items.size() == 1) return kept.push_back(items[0]);
  const std::span<const Item> left = items.first(items.size() / 2);
  const std::span<const Item> right = items.subspan(left.size());
  State with_right = others;
  for (const Item& item : right) add(with_right, item);
  const std::size_t known = kept.size();
  keep_needed(with_right, left, add, fails, kept);
  for (const Item& item : std::span(kept).subspan(known)) add(others, item);
  keep_needed(others, right, add, fails, kept);
}

/// `base` with all `items` added must fail. Gives a subset that still fails, but passes without
/// any one of its members. One pass is not enough, since an item can also cure a failure.
template <typename State, typename Item, typename Add, typename Fails>
std::vector<Item> minimal_failing_set(const State& base, std::vector<Item> items, const Add& add,
                                      const Fails& fails) {
  while (true) {
    std::vector<Item> kept;
    keep_needed(base, std::span<const Item>(items), add, fails, kept);
    if (kept.size() == items.size()) return kept;
    items = std::move(kept);
  }
}

}  // namespace steadylight::buffers
