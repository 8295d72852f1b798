#include "app/prepare/lamp_reporter.h"

#include <algorithm>

#include "app/prepare/lamp_rules.h"
#include "app/prepare/stencil_maker.h"

namespace steadylight::app {
namespace {

/// A renderer's first frame does not wait for stencils.
constexpr Duration kStencilsAfter = std::chrono::milliseconds(10);
constexpr std::int64_t kMovingPixelsInPass = 256L * 256;

/// Whether the node shows as its rule says, and not as some other binding does.
bool follows_its_rule(const BoundLamp& lamp, const scene::Cutout& cutout) {
  const bool is_vetoed = lamp.lit && lamp.target->settings().visibility != scene::Visibility::Shown;
  return cutout.shown == lamp.lit || !(cutout.contested || is_vetoed);
}

}  // namespace

std::vector<scene::CutoutSet> cutout_sets_of(const Binder& binder, scene::Scene& scene) {
  std::vector<scene::CutoutSet> sets;
  for (const BoundLamp& lamp : binder.lamps()) {
    sets.push_back({scene.select(lamp.target->selector()), lamp.scope->key});
  }
  return sets;
}

LampReporter::LampReporter(Binder& binder, scene::Scene& scene, guard::LampBoard board)
    : binder_(binder),
      scene_(scene),
      board_(std::move(board)),
      sets_(cutout_sets_of(binder, scene)),
      spots_(sets_.size()) {
  const std::vector<PlacedBinding> order = lamp_bindings(binder.app());
  for (BoundLamp& lamp : binder.lamps()) {
    places_.push_back(std::ranges::find(order, lamp.spec, &PlacedBinding::binding) - order.begin());
    if (const auto memory = board_.memory(places_.back())) lamp.rule.recall(*memory);
    binder.watchers().wake(*lamp.watcher);
  }
}

bool LampReporter::touches_lamps(const displaylist::Patch& patch) const {
  return std::ranges::any_of(patch, [&](const displaylist::Change& change) {
    const auto* set = std::get_if<displaylist::SetItem>(&change);
    if (!set) return true;  // A lamp may have come or gone.
    const auto item = static_cast<std::size_t>(set->id);
    return item < is_source_.size() && is_source_[item];
  });
}

void LampReporter::cut_again(const Pass& pass) {
  scene_.cut_out(sets_);
  const std::array size{pass.width, pass.height};
  const bool resized = std::exchange(size_, size) != size;
  std::fill(is_source_.begin(), is_source_.end(), false);
  for (std::size_t lamp = 0; lamp < sets_.size(); ++lamp) {
    for (scene::Cutout& cutout : sets_[lamp].cutouts) {
      cutout.changed |= resized;
      for (const displaylist::ItemId id : cutout.sources) {
        const auto item = static_cast<std::size_t>(id);
        if (item >= is_source_.size()) is_source_.resize(item + 1);
        is_source_[item] = true;
      }
    }
    while (spots_[lamp].size() < sets_[lamp].cutouts.size() && slots_ < guard::kMaxLamps) {
      spots_[lamp].push_back({.slot = slots_++, .since = pass.read});
    }
  }
}

bool LampReporter::update_spot(std::size_t lamp, std::size_t copy, const Pass& pass) {
  Spot& spot = spots_[lamp][copy];
  const BoundLamp& bound = binder_.lamps()[lamp];
  scene::Cutout* cutout = copy < sets_[lamp].cutouts.size() ? &sets_[lamp].cutouts[copy] : nullptr;
  const bool watchable = cutout && !cutout->crossed && follows_its_rule(bound, *cutout);
  const bool moved = cutout && std::exchange(cutout->changed, false);
  if (moved) spot.stencil.reset();
  if (moved || spot.lit != bound.lit || spot.watchable != watchable) {
    spot.since = pass.read;
    spot.lit = bound.lit;
    spot.watchable = watchable;
    spot.posted = false;
  }
  if (watchable && !spot.stencil && pass.read >= *first_read_ + kStencilsAfter) {
    const PixelRect box = stencil_box(*cutout, pass.width, pass.height);
    budget_ -= moved ? std::int64_t{box.width()} * box.height() : 0;
    if (!moved || budget_ >= 0) {
      spot.stencil = make_stencil(*cutout, pass.width, pass.height);
      spot.posted = false;
    }
  }
  if (!std::exchange(spot.posted, true)) {
    board_.post(spot.slot, {spot.since, places_[lamp], spot.lit,
                            watchable && spot.stencil ? *spot.stencil : guard::Stencil{}});
  }
  return watchable && !spot.stencil;
}

UpdatePolicy LampReporter::report(const Pass& pass) {
  board_.note_pass(pass.read);
  bool changed = !first_read_ || size_ != std::array{pass.width, pass.height};
  if (!first_read_) {
    first_read_ = pass.read;
    for (std::size_t slot = 0; slot < board_.slots(); ++slot) board_.post(slot, {pass.read});
  }
  changed |= std::exchange(was_animating_, pass.animating) || pass.animating;
  changed |= touches_lamps(pass.patch);
  // A lamp that something else keeps from showing switches with no patch.
  for (std::size_t lamp = 0; lamp < spots_.size(); ++lamp) {
    changed |= !spots_[lamp].empty() && spots_[lamp].front().lit != binder_.lamps()[lamp].lit;
  }
  if (changed) cut_again(pass);

  budget_ = kMovingPixelsInPass;
  changed |= std::exchange(stencils_due_, false);
  for (std::size_t lamp = 0; lamp < sets_.size(); ++lamp) {
    BoundLamp& bound = binder_.lamps()[lamp];
    const bool evaluated = std::exchange(bound.evaluated, false);
    if (evaluated) board_.keep(places_[lamp], bound.rule.memory());
    for (std::size_t copy = 0; (changed || evaluated) && copy < spots_[lamp].size(); ++copy) {
      stencils_due_ |= update_spot(lamp, copy, pass);
    }
  }
  return stencils_due_ ? UpdatePolicy::at(*first_read_ + kStencilsAfter) : UpdatePolicy::idle();
}

}  // namespace steadylight::app
