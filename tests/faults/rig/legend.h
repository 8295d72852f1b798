#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "steadylight/app/definition.h"

namespace steadylight::test {

/// The small example's design, with a needle, a text and a warning lamp that show Vehicle.Speed.
/// `more` starts in the table of that signal.
std::string speed_gauge_toml(std::string_view more);

/// What a picture on the display tells the driver.
struct Meaning {
  enum class Kind : std::uint8_t { Design, SafeScreen, FaultPicture };

  Kind kind = Kind::Design;
  /// Empty for no data.
  std::optional<int> speed;

  bool operator==(const Meaning&) const = default;
};

/// Every picture that a speed gauge may show, drawn ahead with no fault in the way.
class Legend {
 public:
  /// `upside_down` is for a display that is rotated by 180 degrees.
  Legend(const app::Definition& app, std::span<const int> speeds, bool upside_down = false);

  /// Empty for any other picture, such as a black or torn one.
  std::optional<Meaning> read(std::uint64_t hash) const;

 private:
  std::map<std::uint64_t, Meaning> meanings_;
};

}  // namespace steadylight::test
