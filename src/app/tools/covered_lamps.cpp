#include "app/tools/covered_lamps.h"

#include <algorithm>
#include <random>

#include "app/engine.h"
#include "app/prepare/cutout_picture.h"
#include "app/prepare/lamp_reporter.h"
#include "app/prepare/stencil_maker.h"
#include "app/spec/signals_spec.h"
#include "app/tools/trial_values.h"
#include "base/log.h"

namespace steadylight::app {
namespace {

constexpr int kCoverTrials = 400;
constexpr int kLeastCoveredPercent = 10;

struct Cover {
  int percent = 0;
  /// The node that hides the most.
  std::string name;
};

/// A pixel counts as hidden once less than half of it shows through. A gloss hides nothing.
Cover measure_cover(const scene::Cutout& lamp, std::span<const scene::Cutout> covers,
                    const PixelRect& box) {
  const Pixmap ink = draw_cutout(lamp, box, {});
  std::vector<float> showing(ink.pixels.size(), 1);
  Cover worst;
  float most_taken = 0;
  for (const scene::Cutout& cover : covers) {
    // What blends with the lamp, as a light does, is no cover.
    const auto blends = [](const scene::Drawing::Entry& entry) {
      const auto* group = std::get_if<displaylist::Group>(&entry.item);
      return group && group->blend != BlendMode::Normal;
    };
    if (std::ranges::any_of(cover.drawing.entries, blends)) continue;
    const Pixmap paint = draw_cutout(cover, box, {});
    float taken = 0;
    for (std::size_t pixel = 0; pixel < showing.size(); ++pixel) {
      const float alpha = static_cast<float>(paint.pixels[pixel] >> 24) / 255;
      showing[pixel] *= 1 - alpha;
      taken += alpha * static_cast<float>(ink.pixels[pixel] >> 24);
    }
    if (taken > most_taken) worst.name = cover.name;
    most_taken = std::max(most_taken, taken);
  }
  std::uint64_t all = 0;
  std::uint64_t hidden = 0;
  for (std::size_t pixel = 0; pixel < showing.size(); ++pixel) {
    all += ink.pixels[pixel] >> 24;
    hidden += showing[pixel] < 0.45F ? ink.pixels[pixel] >> 24 : 0;
  }
  worst.percent = all == 0 ? 0 : static_cast<int>(100 * hidden / all);
  return worst;
}

class CoverSearch {
 public:
  explicit CoverSearch(Engine& engine)
      : engine_(engine),
        sets_(cutout_sets_of(engine.binder(), engine.scene())),
        findings_(sets_.size()) {}

  bool has_lamps() const { return !sets_.empty(); }

  void examine_picture() {
    engine_.scene().cut_out(sets_);
    for (std::size_t lamp = 0; lamp < sets_.size(); ++lamp) {
      Finding& finding = findings_[lamp];
      finding.covers.resize(sets_[lamp].cutouts.size());
      for (std::size_t copy = 0; copy < finding.covers.size(); ++copy) {
        examine(sets_[lamp].cutouts[copy], finding.covers[copy], finding);
      }
    }
  }

  Result<> report() const {
    Problems problems;
    for (std::size_t lamp = 0; lamp < findings_.size(); ++lamp) {
      const BindingSpec& binding = *engine_.binder().lamps()[lamp].spec;
      const Finding& finding = findings_[lamp];
      const std::string name = scene::describe(binding.node.path);
      if (!binding.telltale->monitor) continue;
      if (finding.cover.percent >= kLeastCoveredPercent) {
        problems.add(binding.node.origin,
                     "{} can cover {}% of the telltale {}; put the telltale in front, or move one "
                     "of them. If that is meant, add monitor = false",
                     scene::describe({finding.cover.name}), finding.cover.percent, name);
      } else if (finding.was_lit && !finding.can_be_judged) {
        log_warning(
            "{}: the monitor cannot judge the telltale {}, which is out of the picture, too faint "
            "or small, or has a blend mode that depends on what is behind it",
            binding.node.origin, name);
      }
    }
    return problems.result();
  }

 private:
  struct Finding {
    Cover cover;
    bool was_lit = false;
    bool can_be_judged = false;
    /// For each of the lamp's nodes, as last measured.
    std::vector<std::vector<scene::Cutout>> covers;
  };

  void examine(scene::Cutout& lamp, std::vector<scene::Cutout>& covers, Finding& finding) const {
    if (!lamp.shown || lamp.ink.empty() || finding.cover.percent == 100) return;
    const std::size_t count = covers.size();
    engine_.scene().cut_out_covers(lamp, covers);
    bool changed = std::exchange(lamp.changed, false);
    finding.was_lit = true;
    if (changed && !finding.can_be_judged) {
      finding.can_be_judged = !make_stencil(lamp, engine_.width(), engine_.height()).empty();
    }
    changed |= covers.size() != count;
    for (scene::Cutout& cover : covers) changed |= std::exchange(cover.changed, false);
    const PixelRect box = pixels_around(lamp.ink, 0, engine_.width(), engine_.height());
    if (!changed || covers.empty() || box.empty()) return;
    const Cover cover = measure_cover(lamp, covers, box);
    if (cover.percent > finding.cover.percent) finding.cover = cover;
  }

  Engine& engine_;
  std::vector<scene::CutoutSet> sets_;
  std::vector<Finding> findings_;
};

signals::Value value_of_trial(const TrialValue& trial) {
  const auto* text = std::get_if<std::string>(&trial);
  return text ? signals::Value::of_text(*text) : signals::Value::of(std::get<double>(trial));
}

}  // namespace

Result<> find_covered_lamps(AppSpec app, const Definition& definition,
                            const signals::Catalogue& catalogue) {
  const auto trials = trial_values(app, catalogue);
  app.design.animate = false;
  app.bulb_check = {};
  app.rules.clear();
  for (auto& [name, value] : app.values) value.integrate.reset();
  SL_TRY_ASSIGN(const auto plan, signals::SignalPlan::load(signals_set_by_app(catalogue)));
  SL_TRY_ASSIGN(const auto table, signals::SignalTable::create(plan, signals::Timing::Virtual));
  const auto engine = Engine::load(std::move(app), definition, table).value_or(nullptr);
  displaylist::Patch patch;
  Instant now;
  if (!engine || !engine->pass(now, now, patch)) return {};
  engine->fit(engine->width(), engine->height());
  CoverSearch search(*engine);

  std::mt19937 random(1);
  // The first trial has no data, which lights each warning.
  for (int trial = 0; trial < kCoverTrials && search.has_lamps(); ++trial) {
    // The second pass is after any delay, and at another point of each blink.
    const Duration later = std::chrono::hours(25) + std::chrono::milliseconds(random() % 1000);
    for (const Duration step : {Duration(), later}) {
      now += step;
      patch.clear();
      SL_TRY(engine->pass(now, now, patch));
      engine->take_effects();
    }
    search.examine_picture();
    for (const signals::SignalId id : catalogue.ids()) {
      const std::vector<TrialValue>& values = trials[index_of(id)];
      table.set(id, value_of_trial(values[random() % values.size()]), now);
    }
  }
  return search.report();
}

}  // namespace steadylight::app
