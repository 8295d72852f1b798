#include "base/nearest_name.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace steadylight {
namespace {

constexpr std::size_t kComparedLength = 128;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (lower(letter) != lower(to[i - 1]) ? 1 : 0);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string nearest_name_hint(std::string_view unknown, std::span<const std::string> known) {
  if (known.empty()) return {};
  std::string_view nearest;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const std::string_view name : known) {
    const std::size_t distance =
        edit_distance(unknown.substr(0, kComparedLength), name.substr(0, kComparedLength));
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return fmt::format("; the nearest is '{}'", nearest);
}

}  // namespace steadylight
