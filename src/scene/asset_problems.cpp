#include "scene/asset_problems.h"

#include <algorithm>
#include <set>

#include "assets/font/font_library.h"
#include "design/document.h"
#include "scene/tree/text_block.h"

namespace steadylight::scene {
namespace {

void find_missing_images(const Resources& resources, const design::Paints& paints,
                         std::vector<Problem>& problems) {
  for (const design::Paint& paint : paints) {
    const auto* image = std::get_if<design::ImagePaint>(&paint.source);
    if (!image) continue;
    if (const Result<> found = resources.expect_image(image->key); !found) {
      problems.push_back({ProblemKind::MissingImage, found.error().message});
    }
  }
}

/// What a variable comes to in any choice of modes.
std::vector<const design::VariableValue*> all_values(const design::Variables& all,
                                                     const std::string& id) {
  std::vector<const design::VariableValue*> values;
  std::set<std::string_view> seen;
  for (std::vector<const std::string*> open{&id}; !open.empty();) {
    const auto found = all.variables.find(*open.back());
    open.pop_back();
    if (found == all.variables.end() || !seen.insert(found->first).second) continue;
    for (const auto& [mode, value] : found->second.values) {
      const auto* alias = std::get_if<design::Alias>(&value);
      alias ? open.push_back(&alias->variable) : values.push_back(&value);
    }
  }
  return values;
}

/// Whether some mode has the text set anew.
bool follows_modes(const design::Variables& all, const design::Node& node) {
  const auto varies = [&](const std::string& id, const design::VariableValue& designed) {
    return !id.empty() && std::ranges::any_of(all_values(all, id), [&](const auto* value) {
      return *value != designed;
    });
  };
  const design::Text& text = *node.text;
  return varies(text.content.variable, text.content.value) ||
         varies(text.style.size.variable, text.style.size.value) ||
         varies(text.style.weight.variable, text.style.weight.value) ||
         std::ranges::any_of(node.bindings, [&](const design::Binding& binding) {
           return varies(binding.variable, binding.designed);
         });
}

void find_missing_fonts(const Resources& resources, const design::Node& node,
                        std::vector<Problem>& problems) {
  const auto find = [&](const design::TextStyle& style, bool is_needed) {
    const auto font = resources.fonts->find(font_query(style, style.weight.value));
    if (font) return;
    problems.push_back(
        is_needed ? Problem{ProblemKind::MissingFont, font.error().message}
                  : Problem{ProblemKind::Undrawable, "in another mode, " + font.error().message});
  };
  const design::Variables& variables = resources.document->variables();
  const design::Text& text = *node.text;
  // Stored glyphs need no font unless the text is there to be replaced.
  const bool is_needed = !text.outlines || design::is_placeholder(node.name);
  if (!is_needed && !follows_modes(variables, node)) return;
  find(text.style, is_needed);
  for (const design::TextRun& run : text.runs) find(run.style, is_needed);
  for (const design::Binding& binding : node.bindings) {
    if (binding.field != design::Field::FontFamily) continue;
    for (const design::VariableValue* value : all_values(variables, binding.variable)) {
      const auto* family = std::get_if<std::string>(value);
      if (family && *value != binding.designed) find({.family = *family}, false);
    }
  }
}

}  // namespace

void find_problems(const Resources& resources, const design::Node& node,
                   std::vector<Problem>& problems) {
  for (const std::string& feature : node.undrawn) {
    problems.push_back({ProblemKind::Undrawable, fmt::format("cannot draw {}", feature)});
  }
  find_missing_images(resources, node.style.fills, problems);
  find_missing_images(resources, node.style.stroke.paints, problems);
  for (const design::Region& region : node.geometry.regions) {
    if (region.fills) find_missing_images(resources, *region.fills, problems);
  }
  if (!node.text) return;
  for (const design::TextRun& run : node.text->runs) {
    if (run.fills) find_missing_images(resources, *run.fills, problems);
  }
  find_missing_fonts(resources, node, problems);
}

}  // namespace steadylight::scene
