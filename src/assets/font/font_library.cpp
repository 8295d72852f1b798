#include "assets/font/font_library.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "assets/font/font.h"
#include "assets/font/font_files.h"
#include "assets/font/system_fonts.h"
#include "base/nearest_name.h"

namespace steadylight::assets {
namespace {

using Faces = std::vector<const Face*>;

const Face& best_face(const Faces& faces, const FontQuery& query) {
  return **std::min_element(faces.begin(), faces.end(), [&](const Face* a, const Face* b) {
    return suits_better(a->style(), b->style(), query);
  });
}

Faces faces_covering(Faces faces, char32_t character) {
  std::erase_if(faces, [&](const Face* face) { return !face->covers(character); });
  return faces;
}

bool has_finite_values(const FontQuery& query) {
  return std::isfinite(query.weight) && std::isfinite(query.width) &&
         std::all_of(query.axes.begin(), query.axes.end(),
                     [](const FontAxis& axis) { return std::isfinite(axis.value); });
}

}  // namespace

struct FontLibrary::State {
  FontLibrary& library;
  FontSources sources;
  std::map<std::string, Result<std::vector<Face>>> files;
  /// The families in the folders, by their keys.
  std::map<std::string, Faces> brought;
  /// Those of the system that were asked for.
  std::map<std::string, Faces> installed;
  /// The system's families that have stood in for missing characters.
  std::vector<Faces> substitutes;
  /// Why some fonts are out of reach. It may be the reason that a family is missing.
  std::vector<std::string> problems;
  std::map<FontQuery, Font*> answers;
  std::map<std::pair<const Face*, FontQuery>, std::unique_ptr<Font>> fonts;

  std::span<const Face> scan(const std::string& path) {
    auto entry = files.find(path);
    if (entry == files.end()) {
      entry = files.emplace(path, Face::scan(path)).first;
      if (!entry->second) problems.push_back(entry->second.error().message);
    }
    return entry->second ? std::span<const Face>(*entry->second) : std::span<const Face>();
  }

  Faces scan(const Result<std::vector<SystemFace>>& listed) {
    Faces faces;
    if (!listed) {
      if (problems.empty()) problems.push_back(listed.error().message);
      return faces;
    }
    for (const SystemFace& wanted : *listed) {
      for (const Face& face : scan(wanted.path)) {
        if (face.index() == wanted.index) faces.push_back(&face);
      }
    }
    return faces;
  }

  Faces brought_faces(const std::string& key) const {
    if (const auto family = brought.find(key); family != brought.end()) return family->second;
    Faces faces;
    for (const auto& [other_key, family] : brought) {
      if (!key.starts_with(other_key)) continue;
      for (const Face* face : family) {
        if (family_key(face->legacy_family()) == key) faces.push_back(face);
      }
    }
    return faces;
  }

  // An app that brings fonts and names a fallback looks the same whatever else is installed.
  bool asks_system_for(const std::string& key) const {
    return sources.use_system_fonts &&
           (sources.folders.empty() || sources.fallback_family.empty() ||
            key == family_key(sources.fallback_family));
  }

  Faces faces_of(const std::string& family) {
    const std::string key = family_key(family);
    if (key.empty()) return {};
    Faces faces = brought_faces(key);
    if (!faces.empty() || !asks_system_for(key)) return faces;
    const auto [entry, is_new] = installed.try_emplace(key);
    if (is_new) entry->second = scan(system_faces_of(family));
    return entry->second;
  }

  Faces faces_with(char32_t character) {
    Faces faces = faces_covering(faces_of(sources.fallback_family), character);
    for (const auto& [key, family] : brought) {
      if (faces.empty()) faces = faces_covering(family, character);
    }
    for (const Faces& family : substitutes) {
      if (faces.empty()) faces = faces_covering(family, character);
    }
    if (!faces.empty() || !sources.use_system_fonts) return faces;
    Faces family = scan(system_faces_covering(character));
    faces = faces_covering(family, character);
    if (!faces.empty()) substitutes.push_back(std::move(family));
    return faces;
  }

  Result<Font*> instance(const Faces& faces, FontQuery query) {
    const Face& face = best_face(faces, query);
    query.family.clear();
    SL_TRY_ASSIGN(hb_face_t* const loaded, face.load());
    std::unique_ptr<Font>& font = fonts[{&face, query}];
    if (!font) font = std::make_unique<Font>(library, loaded, face.style(), std::move(query));
    return font.get();
  }

  Failure missing(std::string_view role, const std::string& family, std::string_view cure) const {
    std::vector<std::string> known;
    known.reserve(brought.size());
    for (const auto& [key, faces] : brought) known.push_back(faces.front()->family());
    const std::string place = sources.folders.empty() ? "a font folder" : sources.folders.front();
    const std::string problem = problems.empty() ? "" : "\nskipped " + problems.front();
    return fail("the {} '{}' is missing: add its TTF or OTF files to {}, or {}{}{}", role, family,
                place, cure, nearest_name_hint(family, known), problem);
  }
};

FontLibrary::FontLibrary(FontSources sources) : state_(new State{*this, std::move(sources)}) {}

FontLibrary::~FontLibrary() = default;

Result<std::unique_ptr<FontLibrary>> FontLibrary::open(FontSources sources) {
  SL_TRY(load_harfbuzz());
  std::unique_ptr<FontLibrary> library(new FontLibrary(std::move(sources)));
  State& state = *library->state_;
  for (const std::string& folder : state.sources.folders) {
    SL_TRY_ASSIGN(const auto paths, list_font_files(folder));
    for (const std::string& path : paths) {
      for (const Face& face : state.scan(path)) {
        state.brought[family_key(face.family())].push_back(&face);
      }
    }
  }
  const std::string& fallback = state.sources.fallback_family;
  if (!fallback.empty() && !library->has_family(fallback)) {
    return state.missing("fallback font", fallback, "name another");
  }
  return library;
}

Result<Font*> FontLibrary::find(FontQuery query) {
  if (!has_finite_values(query)) {
    return fail("the weight, width or an axis of the font '{}' is not a number", query.family);
  }
  // A weight that follows a signal must not make fonts without end.
  query.weight = std::clamp(std::round(query.weight), 1.0F, 1000.0F);
  if (const auto known = state_->answers.find(query); known != state_->answers.end()) {
    return known->second;
  }
  Faces faces = state_->faces_of(query.family);
  if (faces.empty()) faces = state_->faces_of(state_->sources.fallback_family);
  if (faces.empty() && query.family.empty()) faces = state_->faces_with(U'a');
  if (faces.empty()) {
    return state_->missing("font", query.family.empty() ? "(default)" : query.family,
                           "name a fallback font (--fallback-font, or fallback_font in app.toml)");
  }
  SL_TRY_ASSIGN(Font* const font, state_->instance(faces, query));
  return state_->answers[query] = font;
}

bool FontLibrary::has_family(const std::string& family) {
  return !state_->faces_of(family).empty();
}

Font* FontLibrary::find_covering(char32_t character, const Font& like) {
  const Faces faces = state_->faces_with(character);
  return faces.empty() ? nullptr : state_->instance(faces, like.query()).value_or(nullptr);
}

}  // namespace steadylight::assets
