#include "app/bind/placeholders.h"

#include <algorithm>

#include "app/bind/text_format.h"
#include "design/document.h"
#include "design/node.h"

namespace steadylight::app {
namespace {

using Claims = std::vector<std::string_view>;

bool has_claim(const Claims& claims, std::initializer_list<std::string_view> aspects) {
  return std::ranges::any_of(aspects, [&](std::string_view aspect) {
    // A variant's claim goes on with its property.
    return std::ranges::any_of(
        claims, [&](auto claim) { return claim.substr(0, claim.find(' ')) == aspect; });
  });
}

bool is_settled(const scene::CatalogEntry& entry, PlaceholderKind kind, const Claims& claims) {
  if (has_claim(claims, {"static", "hidden", "content"})) return true;
  switch (kind) {
    case PlaceholderKind::Telltale:
      return has_claim(claims, {"visible", "variant", "opacity"});
    case PlaceholderKind::Text:
      return has_claim(claims, {"text"});
    case PlaceholderKind::Meter:
      if (entry.meter) return has_claim(claims, {"meter", "rotate"});
      return !claims.empty();  // A plain drawing may as well be a lamp, a picture or a bar.
    case PlaceholderKind::Variant:
      return has_claim(claims, {"variant"});
  }
  return false;
}

/// A node with a bound node inside it has the claim "inside".
std::vector<Claims> claims_of(const Scope& scope) {
  std::vector<Claims> claims = scope.claims_by_entry();
  const auto entries = scope.catalog().entries();
  for (std::size_t index = entries.size() - 1; index > 0; --index) {
    if (std::ranges::any_of(claims[index], [](auto claim) { return claim != "hidden"; })) {
      claims[*entries[index].parent].push_back("inside");
    }
  }
  return claims;
}

/// For each entry, whether it can come on screen.
std::vector<bool> reachable_entries(const scene::Catalog& catalog,
                                    const std::vector<Claims>& claims) {
  std::vector<bool> reachable;
  for (const scene::CatalogEntry& entry : catalog.entries()) {
    const Claims& own = claims[reachable.size()];
    const auto& designed = entry.node->visible;
    const bool shows = !entry.parent || designed.value || !designed.variable.empty() ||
                       has_claim(own, {"visible"});
    const bool parent_shows = !entry.parent || (reachable[*entry.parent] &&
                                                !has_claim(claims[*entry.parent], {"content"}));
    reachable.push_back(shows && parent_shows && !has_claim(own, {"hidden"}));
  }
  return reachable;
}

std::string_view key_that_binds(PlaceholderKind kind) {
  constexpr std::array<std::string_view, 4> kKeys{"visible", "text", "meter", "variant"};
  return kKeys[static_cast<std::size_t>(kind)];
}

std::string label_of(const scene::Catalog& catalog, std::size_t entry) {
  const std::string name = toml_name_of(catalog, entry);
  const scene::CatalogEntry& node = catalog.entries()[entry];
  return name == toml_string(node.id) ? fmt::format("{} ({})", name, node.name) : name;
}

void add_once(std::vector<std::string>& lines, std::string line) {
  if (std::ranges::find(lines, line) == lines.end()) lines.push_back(std::move(line));
}

/// One line serves all the nodes that lack a font.
void add_missing_font(const scene::Problem& problem, std::string_view node, Findings& findings) {
  const std::string_view cause = std::string_view(problem.message).substr(node.size());
  const auto has_cause = [&](const std::string& line) { return line.ends_with(cause); };
  if (std::ranges::none_of(findings.missing_assets, has_cause)) {
    findings.missing_assets.push_back(problem.message);
  }
}

void examine_assets(const scene::Catalog& catalog, std::size_t entry, const Claims& claims,
                    Findings& findings) {
  for (const scene::Problem& problem : catalog.problems_of(entry)) {
    if (problem.kind == scene::ProblemKind::Undrawable) {
      add_once(findings.warnings, problem.message);
    } else if (problem.kind == scene::ProblemKind::MissingFont) {
      add_missing_font(problem, scene::describe(catalog.path_of(entry)), findings);
    } else if (problem.kind != scene::ProblemKind::MissingImage) {
      add_once(findings.missing_assets, problem.message);
    } else if (!has_claim(claims, {"image", "color"})) {
      add_once(findings.missing_assets,
               fmt::format("{}; in [design], name its folder as 'images' or add {} to 'hidden'",
                           problem.message, toml_name_of(catalog, entry)));
    }
  }
}

std::string_view sample_text(const scene::CatalogEntry& entry) {
  return entry.node->text ? entry.node->text->content.value : std::string_view();
}

/// One word in capitals, alone in an outlined box.
bool is_word_lamp(const design::Node& node) {
  if (node.children.size() != 1 || !node.children[0].text || node.style.stroke.paints.empty())
    return false;
  const std::string& word = node.children[0].text->content.value;
  return word.size() > 1 &&
         std::ranges::all_of(word, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
}

/// A shape, or a group of nothing but unmarked shapes: a needle, but no slot or panel.
bool is_drawing(const design::Node& top) {
  bool paints = false;
  bool holds_more = false;
  design::for_each_node(top, [&](const design::Node& node) {
    paints |= !node.style.fills.empty() || !node.style.stroke.paints.empty();
    holds_more |= node.text || (&node != &top && design::is_placeholder(node.name));
  });
  return paints && !holds_more;
}

bool is_bare_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("-+.0123456789") == std::string_view::npos;
}

}  // namespace

std::optional<PlaceholderKind> placeholder_kind(const scene::CatalogEntry& entry, bool listed) {
  if (!listed && (!entry.placeholder || !entry.parent)) return std::nullopt;
  if (is_telltale_name(entry.name)) return PlaceholderKind::Telltale;
  if (entry.kind == scene::NodeKind::Text) return PlaceholderKind::Text;
  if (entry.meter) return PlaceholderKind::Meter;
  if (!entry.variant_properties.empty()) return PlaceholderKind::Variant;
  if (listed) return PlaceholderKind::Telltale;
  // Only a .dcf file, or a plug-in's data, says which shapes are meters.
  return is_drawing(*entry.node) ? std::optional(PlaceholderKind::Meter) : std::nullopt;
}

std::vector<std::optional<PlaceholderKind>> suspect_nodes(const scene::Catalog& catalog) {
  const auto entries = catalog.entries();
  struct Children {
    int all = 0;
    int lamps = 0;
    int numbers = 0;
  };
  std::vector<Children> children(entries.size());
  for (const scene::CatalogEntry& entry : entries.subspan(1)) {
    ++children[*entry.parent].all;
    children[*entry.parent].lamps += is_telltale_name(entry.name) ? 1 : 0;
    children[*entry.parent].numbers += is_bare_number(sample_text(entry)) ? 1 : 0;
  }
  std::vector<std::optional<PlaceholderKind>> suspects(entries.size());
  for (std::size_t index = 1; index < entries.size(); ++index) {
    const scene::CatalogEntry& entry = entries[index];
    if (entry.placeholder || !entry.in_designed_picture) continue;
    const Children& siblings = children[*entry.parent];
    const std::string_view text = sample_text(entry);
    // Several bare numbers side by side are the labels of a scale.
    const bool is_label = siblings.numbers > 2;
    if (2 * siblings.lamps > siblings.all || is_word_lamp(*entry.node)) {
      suspects[index] = PlaceholderKind::Telltale;
    } else if (!text.empty() && std::isdigit(text.front() & 0xff) && !is_label) {
      suspects[index] = PlaceholderKind::Text;
    } else if (entry.meter) {
      suspects[index] = PlaceholderKind::Meter;
    } else if (!entry.variant_properties.empty()) {
      suspects[index] = PlaceholderKind::Variant;
    }
  }
  return suspects;
}

void blank_placeholders(Scope& scope) {
  const auto entries = scope.catalog().entries();
  const std::vector<Claims> claims = claims_of(scope);
  const std::vector<bool> reachable = reachable_entries(scope.catalog(), claims);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const auto kind = placeholder_kind(entries[index], has_claim(claims[index], {"placeholder"}));
    if (!kind || !reachable[index] || is_settled(entries[index], *kind, claims[index])) continue;
    Target& target = scope.target_of(index);
    if (kind == PlaceholderKind::Text) {
      target.change().text = kDashes;
    } else if (kind == PlaceholderKind::Meter && entries[index].meter) {
      target.change().meter.emplace();
    } else {
      target.count_reason(scene::Visibility::Dark, 1);
    }
  }
}

void examine_nodes(const Scope& scope, bool thorough, Findings& findings) {
  const scene::Catalog& catalog = scope.catalog();
  const std::vector<Claims> claims = claims_of(scope);
  const std::vector<bool> reachable = reachable_entries(catalog, claims);
  const auto suspects = thorough ? suspect_nodes(catalog) : decltype(suspect_nodes(catalog))();
  for (std::size_t index = 0; index < reachable.size(); ++index) {
    if (!reachable[index]) continue;
    examine_assets(catalog, index, claims[index], findings);
    const scene::CatalogEntry& entry = catalog.entries()[index];
    const auto advice = [&](PlaceholderKind kind) {
      return fmt::format(
          "bind its '{}', or add it to 'static' or 'hidden' in [design]",
          is_plain_drawing(entry, kind) ? "visible', 'image' or 'meter" : key_that_binds(kind));
    };
    const auto kind = placeholder_kind(entry, has_claim(claims[index], {"placeholder"}));
    if (kind && !is_settled(entry, *kind, claims[index])) {
      ++findings.unbound_count;
      if (!thorough) continue;
      findings.unbound.push_back(fmt::format("the placeholder {} is unbound; {}",
                                             label_of(catalog, index), advice(*kind)));
    } else if (thorough && suspects[index] && !is_settled(entry, *suspects[index], claims[index])) {
      add_once(findings.warnings, fmt::format("{} looks live but always shows as designed; {}",
                                              label_of(catalog, index), advice(*suspects[index])));
    }
  }
}

}  // namespace steadylight::app
