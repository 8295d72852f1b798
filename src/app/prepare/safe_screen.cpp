#include "app/prepare/safe_screen.h"

#include <algorithm>
#include <cmath>

#include "app/prepare/lamp_pictures.h"
#include "app/prepare/lamp_rules.h"
#include "app/prepare/lettering.h"
#include "app/prepare/readouts.h"
#include "assets/font/font_library.h"
#include "base/file.h"
#include "design/node.h"
#include "guard/safe/layout.h"
#include "scene/catalog.h"

namespace steadylight::app {
namespace {

/// Pictures are made for the design's size, within these, and scaled for other displays.
constexpr int kLeastPreparedHeight = 48;
constexpr int kMostPreparedHeight = 512;

int prepared_height(int height) {
  return std::clamp(height, kLeastPreparedHeight, kMostPreparedHeight);
}

/// That family, else the design's first, else any. Null on a system with no font at all.
assets::Font* safe_font(const std::string& family, const scene::Catalog& catalog,
                        assets::FontLibrary& fonts) {
  constexpr float kMediumWeight = 500;
  const auto entries = catalog.entries();
  const auto text = std::ranges::find(entries, scene::NodeKind::Text, &scene::CatalogEntry::kind);
  const std::string first = text == entries.end() ? "" : text->node->text->style.family;
  for (const std::string& name : {family.empty() ? first : family, first, std::string()}) {
    if (const auto font = fonts.find({.family = name, .weight = kMediumWeight})) return *font;
  }
  return nullptr;
}

class DisplayPreparer {
 public:
  /// `displays` starts with the one to prepare.
  DisplayPreparer(std::span<const AppSpec* const> displays, const scene::Resources& resources,
                  const scene::Catalog& catalog, const signals::Catalogue& catalogue)
      : displays_(displays),
        app_(*displays.front()),
        resources_(resources),
        catalog_(catalog),
        catalogue_(catalogue) {}

  Result<guard::SafeDisplay> prepare() const {
    const DisplaySpec& spec = app_.displays[app_.display];
    guard::SafeDisplay display{
        .settings = spec.settings, .rotation = spec.rotation, .rules = lamp_rules_of(app_)};
    const Size root = catalog_.entries().front().size;
    const auto [width, height] = app_.design.size.value_or(std::array{root.width, root.height});
    const auto pixels = [&](float length) {
      return static_cast<int>(std::lround(
          std::clamp<float>(length * spec.scale.value_or(1), 1, present::kMaxDisplaySide)));
    };
    display.settings.width = pixels(width);
    display.settings.height = pixels(height);
    const guard::SafeLayout layout(display.settings.width, display.settings.height);
    SL_TRY_ASSIGN(display.speed, readout(Role::Speed, layout.speed, layout.unit));
    SL_TRY_ASSIGN(display.gear, readout(Role::Gear, layout.gear, layout.unit));
    SL_TRY(add_lamps(display, prepared_height(layout.lamp)));
    return display;
  }

 private:
  Result<std::optional<guard::Readout>> readout(Role role, const PixelRect& box,
                                                const PixelRect& unit_box) const {
    SL_TRY_ASSIGN(auto found, find_readout(role, displays_, resources_, catalogue_));
    assets::Font* font = found ? safe_font(found->font, catalog_, *resources_.fonts) : nullptr;
    if (!font) return std::nullopt;
    guard::Readout& readout = found->readout;
    const auto has_value = [](const auto& wording) { return !wording.value.empty(); };
    if (std::ranges::any_of(readout.wording.outcomes, has_value)) {
      for (const char figure : std::string_view("-0123456789"))
        found->words.emplace_back(1, figure);
    }
    readout.figures = make_lettering(*font, found->words, prepared_height(box.height()));
    readout.units =
        make_lettering(*font, readout.unit.outcomes, prepared_height(unit_box.height()));
    return readout;
  }

  /// A lamp that the design gives no picture shows its name.
  Result<> add_lamps(guard::SafeDisplay& display, int height) const {
    SL_TRY_ASSIGN(auto pictures, draw_lamps(app_, resources_, catalogue_, height));
    for (std::optional<Pixmap>& picture : pictures) {
      const std::string& name = display.rules.lamps[display.lamps.size()].name;
      assets::Font* font =
          picture && picture->pixels.empty() ? safe_font("", catalog_, *resources_.fonts) : nullptr;
      if (font) {
        picture = draw_word(*font, name.substr(name.rfind('/') + 1), height, {1, 0.69F, 0.13F, 1});
      }
      display.lamps.push_back(picture_of(picture.value_or(Pixmap()), 4));
    }
    return {};
  }

  std::span<const AppSpec* const> displays_;
  const AppSpec& app_;
  const scene::Resources& resources_;
  const scene::Catalog& catalog_;
  const signals::Catalogue& catalogue_;
};

/// So that the file is the same wherever the app's folder is.
std::string from_app_folder(const std::string& path, const AppSpec& app) {
  const std::string folder = app.path.substr(0, app.path.rfind('/') + 1);
  return path.starts_with(folder) ? path.substr(folder.size()) : path;
}

Result<> add_sources(const AppSpec& app, guard::SafeScreen& screen) {
  screen.signals = app.signals;
  for (signals::SourceConfig& source : screen.signals.sources) {
    source.place = from_app_folder(source.place, app);
    source.replay = from_app_folder(source.replay, app);
    if (source.dbc.empty()) continue;
    SL_TRY_ASSIGN(source.dbc, read_file(source.dbc, guard::kMaxSafeScreenBytes / 2));
  }
  for (signals::SignalConfig& signal : screen.signals.signals) {
    signal.place = from_app_folder(signal.place, app);
  }
  for (const auto& [name, value] : app.values) {
    screen.values.push_back({name, value.initial, value.initial_text});
  }
  screen.state_folder = from_app_folder(app.state.folder, app);
  return {};
}

}  // namespace

Result<guard::SafeScreen> prepare_safe_screen(const AppSpec& app, const Definition& definition,
                                              const signals::Catalogue& catalogue) {
  SL_TRY_ASSIGN(const auto resources, scene::Resources::open(app.design.paths));
  std::vector<AppSpec> apps;
  apps.reserve(app.displays.size());
  for (std::size_t display = 0; display < app.displays.size(); ++display) {
    apps.push_back(app_on_display(app, display));
  }
  add_telltales(definition, apps.front());

  guard::SafeScreen screen{.device = app.displays.front().device};
  for (const AppSpec& own : apps) {
    std::vector<const AppSpec*> searched{&own};
    for (const AppSpec& other : apps) searched.push_back(&other);
    SL_TRY_ASSIGN(const auto catalog, scene::Catalog::of(resources, own.design.root));
    SL_TRY_ASSIGN(auto display, DisplayPreparer(searched, resources, catalog, catalogue).prepare());
    screen.displays.push_back(std::move(display));
  }
  SL_TRY(add_sources(app, screen));
  return screen;
}

}  // namespace steadylight::app
