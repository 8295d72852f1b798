#include "app/tools/starter.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "app/bind/placeholders.h"
#include "design/document.h"

namespace steadylight::app {
namespace {

constexpr std::string_view kSourceSection = R"(
# Where the signals come from: a candump log with its DBC, a CSV of time,signal,value, or a bus.
# [[source]]
# replay = "drive.log"  # or: can = "can0"
# dbc = "car.dbc"

# Give each signal of the DBC that you use a name.
# [signals."Vehicle.Speed"]
# from = "Message.Signal"
)";

constexpr std::string_view kMovementExample =
    ", rotation = [-120, 120] }  # or arc = true, or bar = true";

Result<std::string> likeliest_root(const design::Document& document) {
  std::optional<std::pair<int, float>> best_rank;
  const design::View* best = nullptr;
  for (const design::View& view : document.contents().views) {
    const auto root =
        view.nested || !view.set_name.empty() ? nullptr : document.view(view).value_or(nullptr);
    if (!root) continue;
    std::pair rank(0, root->size.width * root->size.height);
    design::for_each_node(*root, [&](const design::Node& node) {
      rank.first += design::is_placeholder(node.name) ? 1 : 0;
    });
    if (rank <= best_rank) continue;
    best_rank = rank;
    best = &view;
  }
  if (!best) return fail("{}: it has no top-level frame; name one with --root", document.path());
  return document.view(best->name).value_or(nullptr) == *document.view(*best) ? best->name
                                                                              : best->id;
}

std::string comment_on_other_roots(const design::Document& document, const std::string& root) {
  constexpr int kMostListed = 20;
  std::string lines;
  int count = 0;
  for (const design::View& view : document.contents().views) {
    if (view.nested || !view.set_name.empty() || view.name == root || view.id == root) continue;
    if (++count <= kMostListed) lines += fmt::format("#   {}\n", toml_string(view.name));
  }
  return lines.empty() ? "" : "# `init --root` can pick another frame, such as:\n" + lines;
}

std::string static_suggestion(const scene::Catalog& catalog) {
  std::set<std::string> names;
  for (std::size_t index = 0; index < catalog.entries().size(); ++index) {
    const auto kind = placeholder_kind(catalog.entries()[index]);
    if (kind && is_plain_drawing(catalog.entries()[index], *kind))
      names.insert(toml_name_of(catalog, index));
  }
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  return fmt::format("# static = [{}]  # placeholders that keep their designed look\n", list);
}

std::string design_section(const design::Document& document, const scene::Catalog& catalog,
                           const std::string& file, const std::string& root) {
  bool lacks_fonts = false;
  std::set<std::string> imageless;
  for (std::size_t entry = 0; entry < catalog.entries().size(); ++entry) {
    for (const scene::Problem& problem : catalog.problems_of(entry)) {
      lacks_fonts |= problem.kind == scene::ProblemKind::MissingFont;
      if (problem.kind == scene::ProblemKind::MissingImage)
        imageless.insert(toml_name_of(catalog, entry));
    }
  }
  std::string text =
      fmt::format("[design]\nfile = {}\nroot = {}\n", toml_string(file), toml_string(root)) +
      comment_on_other_roots(document, root);
  if (lacks_fonts) {
    text +=
        "# Some of its fonts are not installed. Name their folder, or a font to stand in.\n"
        "# fonts = \"fonts\"\n# fallback_font = \"Inter\"\n";
  }
  std::string hidden;
  for (const std::string& name : imageless) hidden += (hidden.empty() ? "" : ", ") + name;
  if (!hidden.empty()) {
    text +=
        "# The file lacks the images of these nodes. Name their folder, or hide the nodes.\n"
        "# images = \"images\"\n";
  }
  return text + fmt::format("# hidden = [{}]\n", hidden) + static_suggestion(catalog);
}

std::string list_of_suspects(const scene::Catalog& catalog) {
  const auto suspects = suspect_nodes(catalog);
  std::string lines;
  for (std::size_t index = 0; index < suspects.size(); ++index) {
    if (suspects[index]) lines += fmt::format("  {},\n", toml_name_of(catalog, index));
  }
  if (lines.empty()) return "";
  return "# These look live, although their names do not say so. Take out those that are not.\n"
         "placeholders = [\n" +
         lines + "]\n";
}

std::string variant_lines(const scene::CatalogEntry& entry) {
  const auto& [property, values] = *entry.variant_properties.begin();
  std::string map;
  for (std::size_t index = 0; index < values.size(); ++index) {
    map += fmt::format("{}{} = {}", index == 0 ? "" : ", ", index, toml_string(values[index]));
  }
  return fmt::format("# signal = \"SIGNAL\"\n# variant = {{ property = {}, map = {{ {} }} }}\n",
                     toml_string(property), map);
}

std::string binding_for(const scene::Catalog& catalog, std::size_t index, PlaceholderKind kind) {
  const scene::CatalogEntry& entry = catalog.entries()[index];
  const std::string name = toml_name_of(catalog, index);
  std::string head =
      fmt::format("\n# [[bind]]\n# node = {}{}\n", name,
                  name == toml_string(entry.id) ? "  # " + toml_string(entry.name) : "");
  switch (kind) {
    case PlaceholderKind::Telltale:
      return head + "# visible = \"SIGNAL\"\n# telltale = \"warning\"  # or \"indicator\"\n";
    case PlaceholderKind::Text:
      return head + fmt::format("# signal = \"SIGNAL\"\n# text = \"{{:.0f}}\"  # designed as {}\n",
                                toml_string(entry.node->text->content.value));
    case PlaceholderKind::Meter:
      if (!entry.meter) head += "# # A lamp or a picture takes `visible` or `image` instead.\n";
      return head + fmt::format("# signal = \"SIGNAL\"\n# meter = {{ min = 0, max = 100{}\n",
                                entry.meter ? " }" : kMovementExample);
    case PlaceholderKind::Variant:
      return head + variant_lines(entry);
  }
  return head;
}

std::string binding_sections(const scene::Catalog& catalog) {
  const auto suspects = suspect_nodes(catalog);
  std::string bindings;
  std::set<std::string> seen;
  for (std::size_t index = 0; index < suspects.size(); ++index) {
    const auto kind =
        suspects[index] ? suspects[index] : placeholder_kind(catalog.entries()[index]);
    if (kind && seen.insert(toml_name_of(catalog, index)).second)
      bindings += binding_for(catalog, index, *kind);
  }
  if (bindings.empty()) return "";
  return "\n# Until a placeholder is bound, a text shows dashes, and the others stay dark.\n" +
         bindings;
}

}  // namespace

Result<Starter> starter_toml(const StarterRequest& request) {
  SL_TRY_ASSIGN(const auto resources, scene::Resources::open({.design = request.design}));
  SL_TRY_ASSIGN(const std::string root, request.root.empty() ? likeliest_root(*resources.document)
                                                             : Result<std::string>(request.root));
  SL_TRY_ASSIGN(const auto catalog, scene::Catalog::of(resources, root));
  std::error_code ignored;
  const auto folder = std::filesystem::absolute(request.toml_path, ignored).parent_path();
  const std::string file =
      request.design.starts_with('/')
          ? request.design
          : std::filesystem::proximate(request.design, folder, ignored).string();
  return Starter{root, design_section(*resources.document, catalog, file, root) +
                           list_of_suspects(catalog) + std::string(kSourceSection) +
                           binding_sections(catalog)};
}

}  // namespace steadylight::app
