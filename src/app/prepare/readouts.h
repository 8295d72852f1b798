#pragma once

#include <optional>

#include "app/spec/app_spec.h"
#include "guard/safe/safe_screen.h"
#include "steadylight/signals/catalogue.h"

namespace steadylight::app {

struct FoundReadout {
  /// It has no lettering yet.
  guard::Readout readout;
  /// All that its figures may have to spell, beside digits.
  std::vector<std::string> words;
  /// The family in which the design shows it, or empty.
  std::string font;
};

/// The rule for the speed or the gear. It comes from the binding that has the role, else from that
/// of the node "#speed" or "#gear", else from the signal that has VSS's name. `displays` are the
/// app on each display, in the order in which they are searched.
Result<std::optional<FoundReadout>> find_readout(Role role,
                                                 std::span<const AppSpec* const> displays,
                                                 const scene::Resources& resources,
                                                 const signals::Catalogue& catalogue);

}  // namespace steadylight::app
