#include "render/shape_coverer.h"

#include "geometry/clip.h"
#include "geometry/ring.h"

namespace steadylight::render {
namespace {

BandRange bands_left_by_clips(const Placement& placement) {
  BandRange bands{0, placement.grid.bands};
  for (const ClipChain* clip = placement.clip; clip != nullptr; clip = clip->outer)
    if (!clip->inverted) bands = bands.intersected(clip->coverage->bands());
  return bands;
}

const GlyphRun* run_for_atlas(const Shape& shape, const StrokeStyle* stroke,
                              const Transform& transform) {
  const auto* run = std::get_if<GlyphRun>(&shape);
  return run != nullptr && stroke == nullptr && GlyphAtlas::suits(*run, transform) ? run : nullptr;
}

float tolerance_of(const Shape& shape, const Transform& transform) {
  return tolerance_for(
      transform.largest_scale(transform.is_affine() ? Point{} : bounds_of(shape).centre()));
}

FillRule rule_of(const Shape& shape, const StrokeStyle* stroke) {
  return stroke != nullptr ? FillRule::NonZero : fill_rule_of(shape);
}

}  // namespace

void ShapeCoverer::cover(const Shape& shape, const StrokeStyle* stroke, const Placement& placement,
                         CoveredShape& covered) {
  covered.unclipped_bands = {};
  fill(shape, stroke, placement, bands_left_by_clips(placement), covered);
  clip(placement.clip, covered.coverage);
}

void ShapeCoverer::fill(const Shape& shape, const StrokeStyle* stroke, const Placement& placement,
                        BandRange bands, CoveredShape& covered) {
  covered.coverage.clear();
  if (bands.empty()) return;
  if (const GlyphRun* run = run_for_atlas(shape, stroke, placement.transform)) {
    covered.tolerance = 0;
    atlas_.fill(*run, placement.transform, placement.grid, bands, covered.coverage);
  } else {
    if (const float tolerance = tolerance_of(shape, placement.transform);
        tolerance != covered.tolerance) {
      make_outline(shape, stroke, tolerance, covered.outline);
      covered.tolerance = tolerance;
      covered.rule = rule_of(shape, stroke);
    }
    rasterizer_.fill(covered.outline, covered.rule, placement.transform, placement.grid, bands,
                     covered.coverage);
  }
}

BandRange ShapeCoverer::reclip(const Shape& shape, const StrokeStyle* stroke,
                               const Placement& placement, CoveredShape& covered,
                               displaylist::Damage& damage) {
  fresh_.coverage = covered.coverage;
  if (const BandRange bands = bands_left_by_clips(placement);
      !bands.empty() && bands == covered.unclipped_bands) {
    covered.coverage = covered.unclipped;
  } else {
    fill(shape, stroke, placement, bands, covered);
    covered.unclipped = covered.coverage;
    covered.unclipped_bands = bands;
  }
  clip(placement.clip, covered.coverage);
  return damage_changes(covered, damage);
}

/// `fresh_` has the coverage from before.
BandRange ShapeCoverer::damage_changes(const CoveredShape& covered,
                                       displaylist::Damage& damage) const {
  const BandRange bands = fresh_.coverage.bands().united(covered.coverage.bands());
  damage.add_difference(fresh_.coverage, covered.coverage, bands);
  return bands;
}

BandRange ShapeCoverer::reshape(const Shape& shape, const StrokeStyle* stroke,
                                const Placement& placement, CoveredShape& covered,
                                displaylist::Damage& damage) {
  const bool comparable = run_for_atlas(shape, stroke, placement.transform) == nullptr &&
                          placement.transform.is_affine() &&
                          covered.tolerance == tolerance_of(shape, placement.transform) &&
                          covered.rule == rule_of(shape, stroke);
  if (!comparable) {
    fresh_.coverage = covered.coverage;
    covered.tolerance = 0;
    cover(shape, stroke, placement, covered);
    return damage_changes(covered, damage);
  }
  covered.unclipped_bands = {};
  make_outline(shape, stroke, covered.tolerance, fresh_.outline);
  const BandRange bands = bands_touched(bounds_of_difference(covered.outline, fresh_.outline),
                                        placement.transform, placement.grid)
                              .intersected(bands_left_by_clips(placement));
  covered.outline = fresh_.outline;
  if (bands.empty()) return {};
  fresh_.coverage.clear();
  rasterizer_.fill(covered.outline, covered.rule, placement.transform, placement.grid, bands,
                   fresh_.coverage);
  clip(placement.clip, fresh_.coverage);
  damage.add_difference(covered.coverage, fresh_.coverage, bands);
  return covered.coverage.replace(bands, fresh_.coverage, spare_alphas_);
}

void ShapeCoverer::make_outline(const Shape& shape, const StrokeStyle* stroke, float tolerance,
                                Polygon& outline) {
  outline.clear();
  if (const auto* arc = std::get_if<Arc>(&shape);
      arc != nullptr && stroke != nullptr && is_ring(*arc, *stroke))
    return outline_ring(*arc, *stroke, tolerance, outline);
  path_.clear();
  append_shape(shape, path_);
  if (stroke != nullptr) {
    stroker_.outline(path_, *stroke, tolerance, outline);
  } else {
    flatten(path_, tolerance, outline);
  }
}

void ShapeCoverer::clip(const ClipChain* chain, Coverage& coverage) {
  for (; chain != nullptr && !coverage.empty(); chain = chain->outer)
    clip_coverage(coverage, *chain->coverage, chain->inverted, scratch_);
}

}  // namespace steadylight::render
