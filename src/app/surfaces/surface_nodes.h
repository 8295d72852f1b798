#pragma once

#include <memory>
#include <vector>

#include "app/bind/binder.h"
#include "app/surfaces/hub.h"

namespace steadylight::app {

/// Shows the frames of producers in the nodes of the design. The scene sees each frame as an image
/// of one pixel, and the frame takes that image's place on its way to the renderer.
class SurfaceNodes {
 public:
  SurfaceNodes(Binder& binder, scene::Scene& scene) : binder_(binder), scene_(scene) {}

  /// After the bindings. Mistakes go to the binder's problems. `thorough` keeps hidden surfaces in
  /// the layout, so that the first pass finds what they would cover.
  void compile(Scope& root, bool thorough);
  /// Starts to let producers in. Until then, every surface has no picture.
  void open_hub(GateSettings sockets, bool lockstep);

  /// Readable when a pass is needed.
  int fd() const { return hub_ ? hub_->fd() : -1; }
  void set_clock(const present::RefreshClock& clock) { clock_ = clock; }
  /// Before the scene resolves: takes the newest frames. The last patch must have been drawn.
  void latch(Instant shown);
  /// After it: darkens a surface while it lies over a telltale, the speed or the gear. Returns
  /// whether the scene must resolve again. The first time, that is an error instead.
  Result<bool> keep_clear_of_vital_nodes();
  /// Puts the frames into the scene's changes.
  void attach_frames(displaylist::Patch& patch) const;
  UpdatePolicy policy() const;

 private:
  struct Node {
    const SurfaceSpec& spec;
    Target& target;
    scene::Handle handle;
    Veto veto;
    std::vector<uid_t> users;
    scene::ImageSource no_picture;
    /// The vital nodes that are drawn before it, by their place in the binder's list.
    std::vector<std::pair<std::size_t, scene::Handle>> vital_below;
    bool covers = false;
    SurfaceHub::Latched frame;
    std::shared_ptr<const Pixmap> stand_in;
  };

  void add(const SurfaceSpec& spec, Scope& root);

  Binder& binder_;
  scene::Scene& scene_;
  std::vector<Node> nodes_;
  std::unique_ptr<SurfaceHub> hub_;
  present::RefreshClock clock_;
  bool thorough_ = false;
  bool resolved_ = false;
};

}  // namespace steadylight::app
