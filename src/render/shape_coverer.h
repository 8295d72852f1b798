#pragma once

#include "displaylist/damage.h"
#include "geometry/rasterizer.h"
#include "geometry/stroker.h"
#include "render/glyph_atlas.h"

namespace steadylight::render {

/// A clip in force, and through `outer` all those around it.
struct ClipChain {
  const ClipChain* outer = nullptr;
  const Coverage* coverage = nullptr;
  bool inverted = false;
};

/// Where a shape is drawn.
struct Placement {
  Transform transform;
  CellGrid grid;
  const ClipChain* clip = nullptr;
};

/// What is kept of a shape from frame to frame.
struct CoveredShape {
  /// In the shape's own space, so that it outlasts changes of the transform.
  Polygon outline;
  /// What the outline was made with. 0 if there is none, or the shape has changed since.
  float tolerance = 0;
  FillRule rule = FillRule::NonZero;
  Coverage coverage;
  /// Kept only while nothing but the clip changes, as under a progress bar's.
  Coverage unclipped;
  BandRange unclipped_bands;
};

/// The one way from shapes to strips. Holds working memory and a glyph atlas, for one thread.
class ShapeCoverer {
 public:
  explicit ShapeCoverer(InstructionSet set) : rasterizer_(set), atlas_(set) {}

  /// Makes `covered.coverage` anew. `stroke` may be null.
  void cover(const Shape& shape, const StrokeStyle* stroke, const Placement& placement,
             CoveredShape& covered);
  /// The same for the old shape under a new clip, and adds to `damage` only the cells that are now
  /// covered differently. Returns the bands whose strips are new, gone or have moved.
  BandRange reclip(const Shape& shape, const StrokeStyle* stroke, const Placement& placement,
                   CoveredShape& covered, displaylist::Damage& damage);
  /// Likewise for a new shape in the placement of the old one. Works only on the bands in which
  /// the outlines differ.
  BandRange reshape(const Shape& shape, const StrokeStyle* stroke, const Placement& placement,
                    CoveredShape& covered, displaylist::Damage& damage);

 private:
  void fill(const Shape& shape, const StrokeStyle* stroke, const Placement& placement,
            BandRange bands, CoveredShape& covered);
  BandRange damage_changes(const CoveredShape& covered, displaylist::Damage& damage) const;
  void make_outline(const Shape& shape, const StrokeStyle* stroke, float tolerance,
                    Polygon& outline);
  void clip(const ClipChain* chain, Coverage& coverage);

  Path path_;
  Stroker stroker_;
  Rasterizer rasterizer_;
  GlyphAtlas atlas_;
  CoveredShape fresh_;
  StripBuffer scratch_;
  std::vector<CellAlphas> spare_alphas_;
};

}  // namespace steadylight::render
