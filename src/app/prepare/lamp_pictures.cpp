#include "app/prepare/lamp_pictures.h"

#include <algorithm>
#include <cmath>

#include "app/bind/theme.h"
#include "app/prepare/cutout_picture.h"
#include "app/prepare/lamp_rules.h"
#include "design/node.h"

namespace steadylight::app {
namespace {

constexpr float kWidestLamp = 3;

/// Draws `area` of the target as large as fits in `most`.
Pixmap draw_area(const scene::Cutout& lamp, const Rect& area, Size most, bool fills_height,
                 Color background) {
  const float scale = std::min(most.width / area.width(), most.height / area.height());
  const int width = std::max(static_cast<int>(std::lround(area.width() * scale)), 1);
  const int height = std::max(
      static_cast<int>(std::lround(fills_height ? most.height : area.height() * scale)), 1);
  const Point centre{static_cast<float>(width) / 2, static_cast<float>(height) / 2};
  return draw_drawing(lamp.drawing,
                      Transform::translate(centre) * Transform::scale(scale, scale) *
                          Transform::translate(-area.centre()),
                      width, height, background);
}

/// Trimmed to what can be seen. A lamp that was designed for a light page gets a light plate.
Pixmap draw_lamp(const scene::Cutout& lamp, int height) {
  constexpr float kTrialSide = 192;
  constexpr std::uint32_t kSeenAlpha = 48;
  constexpr std::uint32_t kBrightLevel = 96;
  if (lamp.ink.empty() || !std::isfinite(lamp.ink.width() + lamp.ink.height())) return {};
  const Pixmap trial = draw_area(lamp, lamp.ink, {kTrialSide, kTrialSide}, false, {});
  const float pixel_size = std::max(lamp.ink.width(), lamp.ink.height()) / kTrialSide;
  Rect seen = Rect::none();
  int inked = 0;
  int bright = 0;
  for (int y = 0; y < trial.height; ++y) {
    for (int x = 0; x < trial.width; ++x) {
      const std::uint32_t pixel = trial.at(x, y);
      if (pixel >> 24 < kSeenAlpha) continue;
      const Point offset{static_cast<float>(2 * x - trial.width) / 2,
                         static_cast<float>(2 * y - trial.height) / 2};
      seen =
          seen.united(Rect::of({pixel_size, pixel_size}, lamp.ink.centre() + offset * pixel_size));
      ++inked;
      bright +=
          std::max({pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255}) >= kBrightLevel ? 1 : 0;
    }
  }
  if (inked == 0) return {};
  const bool needs_plate = bright * 25 < inked;
  // A flat symbol stays in a square, so that it looks no larger than its neighbours.
  const float side = std::max(
      seen.height(), seen.width() / (seen.width() > 2 * seen.height() ? kWidestLamp : 1.2F));
  const float margin = side * (needs_plate ? 0.12F : 0.02F);
  const Size size{std::max(seen.width(), side), side};
  const Rect area =
      Rect::of(size, seen.centre() - Point{size.width, size.height} * 0.5F).grown(margin);
  const auto line = static_cast<float>(height);
  return draw_area(lamp, area, {kWidestLamp * line, line}, true,
                   needs_plate ? Color{0.88F, 0.9F, 0.93F, 1} : Color{});
}

/// The root, or one component, with its bindings as they are with no data.
class LampStage {
 public:
  LampStage(const AppSpec& app, const scene::Resources& resources,
            const signals::Catalogue& catalogue, scene::Scene scene)
      : scene_(std::move(scene)),
        watchers_(catalogue, problems_),
        binder_(app, resources, watchers_, problems_) {}

  Result<> bind(const std::string& frame, std::span<const BindingSpec> bindings) {
    SL_TRY_ASSIGN(scope_, binder_.add_scope(frame, nullptr));
    bind_theme(binder_, scene_);
    for (const BindingSpec& binding : bindings) binder_.bind(binding, *scope_);
    SL_TRY(problems_.result());
    binder_.apply_design_lists(*scope_);
    blank_placeholders(*scope_);
    watchers_.run(std::vector<signals::Value>(watchers_.catalogue().size()), {});
    scope_->flush(scene_);
    claims_ = scope_->claims_by_entry();
    return {};
  }

  std::optional<Pixmap> draw(const BindingSpec& binding, int height) {
    const scene::Catalog& catalog = scope_->catalog();
    std::optional<Pixmap> picture;
    for (const std::size_t entry : catalog.find(binding.node.path)) {
      if (is_listed_hidden(entry)) continue;
      bring_into_picture(entry);
      displaylist::Patch patch;
      scene_.resolve({}, patch);
      scene::CutoutSet set{.nodes = select(entry), .alone = true};
      scene_.cut_out(std::span(&set, 1));
      picture = set.cutouts.empty() ? Pixmap() : draw_lamp(set.cutouts.front(), height);
      if (!picture->pixels.empty()) break;
    }
    return picture;
  }

 private:
  const scene::CatalogEntry& entry_at(std::size_t entry) const {
    return scope_->catalog().entries()[entry];
  }

  /// The whole path, which wins over the bindings' selectors.
  scene::Handle select(std::size_t entry) {
    scene::Selector path = scope_->catalog().path_of(entry);
    if (scope_->catalog().can_show_several(scope_->catalog().find(path)))
      path.back() = entry_at(entry).id;
    return scene_.select(path);
  }

  bool is_listed_hidden(std::size_t entry) const {
    const std::optional<std::size_t> parent = entry_at(entry).parent;
    return std::ranges::count(claims_[entry], "hidden") > 0 ||
           (parent && is_listed_hidden(*parent));
  }

  void bring_into_picture(std::size_t entry) {
    scene_.set_visibility(select(entry), scene::Visibility::Shown);
    const std::optional<std::size_t> parent = entry_at(entry).parent;
    if (!parent) return;
    bring_into_picture(*parent);
    const auto& variants = entry_at(*parent).variants;
    if (variants.size() < 2) return;
    for (const auto& [property, value] :
         variants[entry_at(entry).alternative]->component->variant) {
      if (*parent == 0) {
        scene_.set_variant(property, value);
      } else {
        scene_.set_variant(select(*parent), property, value);
      }
    }
  }

  scene::Scene scene_;
  Problems problems_;
  Watchers watchers_;
  Binder binder_;
  Scope* scope_ = nullptr;
  std::vector<std::vector<std::string_view>> claims_;
};

Result<std::unique_ptr<LampStage>> stage_for(const AppSpec& app, const ComponentSpec* component,
                                             const scene::Resources& resources,
                                             const signals::Catalogue& catalogue) {
  const std::string& frame = component ? component->name : app.design.root;
  SL_TRY_ASSIGN(auto scene, scene::Scene::create(resources, {.root = frame, .animated = false}));
  if (component) {
    for (const auto& [property, choice] : component->variants) {
      if (choice.constant) scene.set_variant(property, *choice.constant);
    }
  }
  auto stage = std::make_unique<LampStage>(app, resources, catalogue, std::move(scene));
  SL_TRY(stage->bind(frame, component ? component->bindings : app.bindings));
  return stage;
}

}  // namespace

Result<std::vector<std::optional<Pixmap>>> draw_lamps(const AppSpec& app,
                                                      const scene::Resources& resources,
                                                      const signals::Catalogue& catalogue,
                                                      int height) {
  std::map<const ComponentSpec*, std::unique_ptr<LampStage>> stages;
  std::vector<std::optional<Pixmap>> pictures;
  for (const auto& [binding, component] : lamp_bindings(app)) {
    std::unique_ptr<LampStage>& stage = stages[component];
    if (!stage) {
      SL_TRY_ASSIGN(stage, stage_for(app, component, resources, catalogue));
    }
    pictures.push_back(stage->draw(*binding, height));
  }
  return pictures;
}

}  // namespace steadylight::app
