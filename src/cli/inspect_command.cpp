#include <memory>

#include "base/json_text.h"
#include "base/log.h"
#include "cli/commands.h"
#include "design/summary.h"

namespace steadylight::cli {
namespace {

using design::Summary;

template <typename Range, typename Format>
std::string list_each(const Range& items, std::string_view separator, const Format& format) {
  std::string text;
  for (const auto& item : items) {
    if (&item != &*items.begin()) text += separator;
    text += format(item);
  }
  return text;
}

template <typename Range, typename Format>
std::string json_list(const Range& items, const Format& format) {
  return "[" + list_each(items, ", ", format) + "]";
}

std::vector<std::string> mode_names(const design::Collection& collection) {
  std::vector<std::string> names;
  for (const auto& [name, id] : collection.modes) {
    names.insert(id == collection.default_mode ? names.begin() : names.end(), name);
  }
  return names;
}

std::string collection_name(const design::Variables& all, const design::Variable& variable) {
  const auto found = all.collections.find(variable.collection);
  return found == all.collections.end() ? variable.collection : found->second.name;
}

std::string notes_as_json(const std::vector<Summary::Note>& notes, std::string_view what) {
  return json_list(notes, [&](const Summary::Note& note) {
    return fmt::format(R"({{"view": {}, "name": {}, "id": {}, "{}": {}}})", json_string(note.view),
                       json_string(note.name), json_string(note.id), what, json_string(note.what));
  });
}

void print_design_as_json(const design::Contents& contents, const Summary& summary) {
  const auto member = [](std::string_view name, const std::string& value) {
    fmt::print(",\n \"{}\": {}", name, value);
  };
  const auto root = [](const Summary::Root& view) {
    return fmt::format(R"({{"name": {}, "id": {}, "width": {}, "height": {}}})",
                       json_string(view.name), json_string(view.id), view.size.width,
                       view.size.height);
  };
  const auto property = [](const auto& entry) {
    return json_string(entry.first) + ": " + json_list(entry.second, json_string);
  };
  const auto set = [&](const auto& entry) {
    return fmt::format(R"({{"set": {}, "properties": {{{}}}}})", json_string(entry.first),
                       list_each(entry.second, ", ", property));
  };
  const auto collection = [](const auto& entry) {
    return fmt::format(R"({{"name": {}, "modes": {}}})", json_string(entry.second.name),
                       json_list(mode_names(entry.second), json_string));
  };
  const auto variable = [&](const auto& entry) {
    return fmt::format(R"({{"name": {}, "id": {}, "collection": {}}})",
                       json_string(entry.second.name), json_string(entry.first),
                       json_string(collection_name(contents.variables, entry.second)));
  };
  const auto font = [](const auto& entry) {
    return fmt::format(R"({{"family": {}, "styles": {}}})", json_string(entry.first),
                       json_list(entry.second, json_string));
  };
  const auto image = [](const Summary::Image& used) {
    return fmt::format(R"({{"key": {}, "embedded": {}}})", json_string(used.key), used.embedded);
  };
  fmt::print("{{\"name\": {}", json_string(contents.name));
  member("format", json_string(contents.format));
  member("roots", json_list(summary.roots, root));
  member("placeholders", notes_as_json(summary.placeholders, "kind"));
  member("variants", json_list(summary.variants, set));
  member("collections", json_list(contents.variables.collections, collection));
  member("variables", json_list(contents.variables.variables, variable));
  member("undefined_variables", json_list(summary.undefined_variables, json_string));
  member("meters", notes_as_json(summary.meters, "kind"));
  member("fonts", json_list(summary.fonts, font));
  member("images", json_list(summary.images, image));
  member("cannot_draw", notes_as_json(summary.undrawn, "what"));
  fmt::print("}}\n");
}

template <typename Range, typename Format>
void print_section(std::string_view title, const Range& items, const Format& format) {
  fmt::print("\n{}:{}\n", title, items.empty() ? " none" : "");
  for (const auto& item : items) fmt::print("  {}\n", printable(format(item)));
}

void print_design(const design::Contents& contents, const Summary& summary) {
  const auto words = [](const auto& names) { return list_each(names, ", ", std::identity()); };
  const auto note = [](const Summary::Note& at) {
    return fmt::format("{} ({}) in {}: {}", at.name, at.id, at.view, at.what);
  };
  fmt::print("{} ({})\n", printable(contents.name), contents.format);
  print_section("Roots", summary.roots, [](const Summary::Root& root) {
    return fmt::format("{} ({}), {:g}x{:g}", root.name, root.id, root.size.width, root.size.height);
  });
  print_section("Placeholders", summary.placeholders, note);
  print_section("Variants", summary.variants, [&](const auto& set) {
    return set.first + ": " + list_each(set.second, "; ", [&](const auto& property) {
             return property.first + " = " + words(property.second);
           });
  });
  const design::Variables& variables = contents.variables;
  print_section("Collections, with the default mode first", variables.collections,
                [&](const auto& entry) {
                  return entry.second.name + ": " + words(mode_names(entry.second));
                });
  print_section("Variables", variables.variables, [&](const auto& entry) {
    return fmt::format("{} ({}) in {}", entry.second.name, entry.first,
                       collection_name(variables, entry.second));
  });
  print_section("Variables that the file does not define", summary.undefined_variables,
                std::identity());
  print_section("Meters", summary.meters, note);
  print_section("Fonts", summary.fonts, [&](const auto& font) {
    return (font.first.empty() ? "(the fallback font)" : font.first) + ": " + words(font.second);
  });
  print_section("Images", summary.images, [](const Summary::Image& image) {
    return image.key + (image.embedded ? "" : " (not in the file)");
  });
  print_section("Cannot draw", summary.undrawn, note);
}

}  // namespace

Command inspect_command() {
  struct Options {
    std::string design;
    bool json = false;
  };
  const auto options = std::make_shared<Options>();
  return {.name = "inspect",
          .help =
              "Lists a design's roots, placeholders, variants, variables, meters and fonts, "
              "and what cannot be drawn",
          .arguments = {{"DESIGN", &options->design, "A .fig, .dcf or Figma REST .json file", true},
                        {"--json", &options->json, "Print JSON"}},
          .run = [options]() -> Result<> {
            SL_TRY_ASSIGN(const design::Document document, design::open_document(options->design));
            SL_TRY_ASSIGN(const Summary summary, design::summarize(document));
            (options->json ? print_design_as_json : print_design)(document.contents(), summary);
            return {};
          }};
}

}  // namespace steadylight::cli
