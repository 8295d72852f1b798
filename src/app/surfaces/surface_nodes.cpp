#include "app/surfaces/surface_nodes.h"

#include <pwd.h>

#include <algorithm>
#include <charconv>

#include "app/surfaces/no_picture.h"
#include "base/log.h"
#include "design/document.h"

namespace steadylight::app {
namespace {

Result<uid_t> user_named(const std::string& name) {
  uid_t number = 0;
  const char* end = name.data() + name.size();
  if (const auto read = std::from_chars(name.data(), end, number);
      read.ec == std::errc() && read.ptr == end)
    return number;
  const passwd* user = getpwnam(name.c_str());
  if (user == nullptr) return fail("this machine has no user '{}'", name);
  return user->pw_uid;
}

/// The paint's placement stretches the unit square over the node's box.
void fit_frame(const SurfaceSpec& spec, displaylist::ImagePaint& paint) {
  const float excess = static_cast<float>(paint.video->width) * paint.placement.d /
                       (static_cast<float>(paint.video->height) * paint.placement.a);
  Point scale{1, 1};
  if (spec.fit != SurfaceFit::Stretch && std::isnormal(excess)) {
    scale =
        (excess > 1) == (spec.fit == SurfaceFit::Cover) ? Point{excess, 1} : Point{1, 1 / excess};
    if (spec.fit == SurfaceFit::Contain) paint.edge = displaylist::ImageEdge::Transparent;
  }
  paint.placement = paint.placement * Transform::translate({0.5F, 0.5F}) *
                    Transform::scale(spec.mirror ? -scale.x : scale.x, scale.y) *
                    Transform::translate({-0.5F, -0.5F});
}

}  // namespace

void SurfaceNodes::compile(Scope& root, bool thorough) {
  thorough_ = thorough;
  for (const SurfaceSpec& spec : binder_.app().surfaces) {
    const auto has_tag = [&](const Node& other) { return other.spec.tag() == spec.tag(); };
    if (nodes_.size() == kMaxSurfaces) {
      binder_.problems().add(spec.node.origin, "there can be at most {} surfaces", kMaxSurfaces);
    } else if (std::ranges::any_of(nodes_, has_tag)) {
      binder_.problems().add(spec.node.origin, "two surfaces are named '{}'", spec.tag());
    } else {
      add(spec, root);
    }
  }
}

void SurfaceNodes::add(const SurfaceSpec& spec, Scope& root) {
  Problems& problems = binder_.problems();
  const std::string& origin = spec.node.origin;
  const auto found = problems.take(origin, root.find(spec.node.path, false));
  if (!found) return;
  Target& target = **found;
  binder_.claim(root, target, "image", origin);
  Node& node = nodes_.emplace_back(
      Node{spec, target, scene_.select(target.selector()), Veto(target), {}, spec.no_picture});
  for (const std::string& name : spec.users)
    if (const auto user = problems.take(origin, user_named(name))) node.users.push_back(*user);
  const scene::Resources& resources = binder_.resources();
  if (spec.no_picture.empty()) {
    node.no_picture = std::make_shared<const Pixmap>(draw_no_picture(target.first_entry().size));
  } else {
    problems.note(origin, resources.expect_image(spec.no_picture));
  }
  target.change().image = node.no_picture;
  const std::vector<scene::Selector>& vital = binder_.vital_nodes();
  for (std::size_t index = 0; index < vital.size(); ++index) {
    if (root.catalog().find(vital[index]).front() < target.entries().back())
      node.vital_below.emplace_back(index, scene_.select(vital[index]));
  }
}

void SurfaceNodes::open_hub(GateSettings sockets, bool lockstep) {
  for (const Node& node : nodes_)
    sockets.surfaces.push_back({node.spec.tag(), node.users, node.spec.timeout});
  hub_ = std::make_unique<SurfaceHub>(HubSettings{std::move(sockets), lockstep});
}

void SurfaceNodes::latch(Instant shown) {
  for (std::size_t index = 0; thorough_ && index < nodes_.size(); ++index)
    nodes_[index].target.change().visibility = scene::Visibility::Dark;
  if (!hub_) return;
  hub_->begin_frame(clock_, shown);
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    Node& node = nodes_[index];
    const auto visibility = node.target.settings().visibility.value_or(scene::Visibility::Shown);
    const SurfaceHub::Latched before =
        std::exchange(node.frame, hub_->latch(index, visibility == scene::Visibility::Shown));
    if (node.frame.video == before.video) continue;
    node.stand_in = node.frame.video ? std::make_shared<const Pixmap>(1, 1) : nullptr;
    node.target.change().image = node.stand_in ? node.stand_in : node.no_picture;
  }
}

Result<bool> SurfaceNodes::keep_clear_of_vital_nodes() {
  const bool is_first = !std::exchange(resolved_, true);
  bool changed = false;
  for (Node& node : nodes_) {
    const Rect box = scene_.bounds(node.handle).value_or(Rect{});
    const auto covered = std::ranges::find_if(node.vital_below, [&](const auto& vital) {
      return !scene_.bounds(vital.second).value_or(Rect{}).intersected(box).empty();
    });
    const bool covers = covered != node.vital_below.end();
    if (std::exchange(node.covers, covers) == covers) continue;
    changed = true;
    node.veto.set(covers);
    if (!covers) continue;
    const Failure failure = fail(
        "{}: the surface '{}' would cover {}; in the design, move it aside or behind that node",
        node.spec.node.origin, node.spec.tag(),
        scene::describe(binder_.vital_nodes()[covered->first]));
    if (is_first) return failure;
    log_error("{}", failure.value().message);
  }
  return changed;
}

void SurfaceNodes::attach_frames(displaylist::Patch& patch) const {
  for (const Node& node : nodes_) {
    if (!node.stand_in) continue;
    for (displaylist::Change& change : patch) {
      auto* set = std::get_if<displaylist::SetItem>(&change);
      auto* draw = set != nullptr ? std::get_if<displaylist::Draw>(&set->item) : nullptr;
      auto* paint = draw != nullptr ? std::get_if<displaylist::ImagePaint>(&draw->paint) : nullptr;
      if (paint == nullptr || paint->image != node.stand_in || paint->video) continue;
      paint->video = node.frame.video;
      fit_frame(node.spec, *paint);
    }
  }
}

UpdatePolicy SurfaceNodes::policy() const {
  Instant due = Instant::max();
  for (const Node& node : nodes_) due = std::min(due, node.frame.expires);
  return UpdatePolicy::at(due);
}

}  // namespace steadylight::app
