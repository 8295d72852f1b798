#pragma once

#include <optional>
#include <vector>

#include "app/bind/binder.h"
#include "guard/monitor/lamp_board.h"
#include "scene/cutout.h"

namespace steadylight::app {

/// One set for each of the binder's lamps.
std::vector<scene::CutoutSet> cutout_sets_of(const Binder& binder, scene::Scene& scene);

/// Keeps the board up to date with where the design has each telltale, and what it looks like when
/// lit. It works only when a patch touches a telltale or its ancestors, or during a transition.
class LampReporter {
 public:
  /// Borrows both. The rules go on from what the board remembers.
  LampReporter(Binder& binder, scene::Scene& scene, guard::LampBoard board);

  struct Pass {
    /// When the signals were read.
    Instant read;
    const displaylist::Patch& patch;
    bool animating = false;
    int width = 0;
    int height = 0;
  };

  /// Call it after each resolve, before the frame is drawn. Stencils that would delay a frame are
  /// left to a later pass, which the result asks for.
  UpdatePolicy report(const Pass& pass);

 private:
  /// One node of a lamp.
  struct Spot {
    std::size_t slot = 0;
    Instant since;
    bool lit = false;
    bool watchable = false;
    /// Empty until it is made for the present cutout.
    std::optional<guard::Stencil> stencil;
    bool posted = false;
  };

  bool touches_lamps(const displaylist::Patch& patch) const;
  void cut_again(const Pass& pass);
  /// Returns whether a stencil is still to be made.
  bool update_spot(std::size_t lamp, std::size_t copy, const Pass& pass);

  Binder& binder_;
  scene::Scene& scene_;
  guard::LampBoard board_;
  /// These three are by the binder's lamp. `places_` has each one's place in the LampRules.
  std::vector<std::uint32_t> places_;
  std::vector<scene::CutoutSet> sets_;
  std::vector<std::vector<Spot>> spots_;
  /// By item, whether a cutout was made from it.
  std::vector<bool> is_source_;
  std::size_t slots_ = 0;
  std::optional<Instant> first_read_;
  std::array<int, 2> size_{};
  bool was_animating_ = false;
  bool stencils_due_ = false;
  /// How many pixels this pass may still draw of lamps that are on the move.
  std::int64_t budget_ = 0;
};

}  // namespace steadylight::app
