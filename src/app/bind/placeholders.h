#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/bind/scope.h"

namespace steadylight::app {

/// How a placeholder would mislead if it kept its designed look.
enum class PlaceholderKind : std::uint8_t { Telltale, Text, Meter, Variant };

/// Empty for other nodes. A plain frame or shape counts, as a lamp, only if the app has `listed`
/// it.
std::optional<PlaceholderKind> placeholder_kind(const scene::CatalogEntry& entry,
                                                bool listed = false);

/// A placeholder with no meter data, which may as well be a lamp or a picture as a needle.
inline bool is_plain_drawing(const scene::CatalogEntry& entry, PlaceholderKind kind) {
  return kind == PlaceholderKind::Meter && !entry.meter;
}

/// For each entry that is not named as a placeholder, but looks like a reading, a lamp or a state:
/// how it would be bound.
std::vector<std::optional<PlaceholderKind>> suspect_nodes(const scene::Catalog& catalog);

/// What keeps a frame from being shown truthfully. Each line says what to add.
struct Findings {
  /// The app refuses to start.
  std::vector<std::string> missing_assets;
  /// They have the "no data" look.
  std::size_t unbound_count = 0;
  std::vector<std::string> unbound;
  std::vector<std::string> warnings;
};

/// Gives the "no data" look to each placeholder that is neither bound nor static.
void blank_placeholders(Scope& scope);

/// Looks at each node that can come on screen. `thorough` adds the lines about the unbound.
void examine_nodes(const Scope& scope, bool thorough, Findings& findings);

}  // namespace steadylight::app
