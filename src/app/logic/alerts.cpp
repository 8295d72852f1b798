#include "app/logic/alerts.h"

#include "base/log.h"
#include "design/node.h"

namespace steadylight::app {
namespace {

Rect designed_box_in_root(const scene::Catalog& catalog, std::size_t index) {
  const auto entries = catalog.entries();
  Point corner;
  for (std::size_t at = index; entries[at].parent; at = *entries[at].parent) {
    corner =
        corner + Point{entries[at].node->designed_box.left, entries[at].node->designed_box.top};
  }
  return Rect::of(entries[index].size, corner);
}

}  // namespace

Rect Alerts::place(const AlertSpec& spec, Scope& root, Size root_size, Size frame_size) {
  Rect area = Rect::of(root_size);
  if (!root.catalog().find({spec.frame.name}).empty()) {
    Target& original = **root.find({spec.frame.name}, true);
    std::ignore = root.claim(original, "content", spec.frame.origin);  // Alerts may share a frame.
    original.count_reason(scene::Visibility::Gone, 1);
    area = designed_box_in_root(root.catalog(), original.entries().front());
  }
  if (spec.slot) {
    const auto slot = binder_.problems().take(spec.slot->origin, root.find(spec.slot->path, false));
    if (slot) area = designed_box_in_root(root.catalog(), (*slot)->entries().front());
  }
  if (spec.position) return Rect::of(frame_size, {(*spec.position)[0], (*spec.position)[1]});
  return Rect::of(frame_size, area.centre() - Point{frame_size.width, frame_size.height} * 0.5F);
}

void Alerts::compile(Scope& root, Size size) {
  if (binder_.app().alerts.empty()) return;
  watcher_ = &binder_.watchers().add();
  watcher_->task = [this](Instant now) { return update(now); };
  queue_.keep_in(binder_.watchers().kept());
  binder_.watchers().kept().keep(count_);
  for (const AlertSpec& spec : binder_.app().alerts) {
    const auto frame = binder_.bind(spec.frame, root, *watcher_);
    if (!frame) continue;
    // Its size is fixed, so that a long text cannot make it grow over its neighbours.
    const Size frame_size = frame->scope().catalog().entries().front().size;
    Target& top = frame->scope().target_of(0);
    top.take_over_visibility();
    top.change().style.width = frame_size.width;
    top.change().style.height = frame_size.height;
    const Rect box = place(spec, root, size, frame_size);
    if (Rect::of(size).grown(1).intersected(box) != box) {
      binder_.problems().add(spec.frame.origin, "the alert '{}' does not lie within the root",
                             spec.name);
    }
    alerts_.push_back({*frame, box});
  }
  for (const scene::Selector& node : binder_.vital_nodes()) vital_.push_back(scene_.select(node));
}

void Alerts::acknowledge() {
  queue_.acknowledge();
  if (watcher_) binder_.watchers().wake(*watcher_);
}

UpdatePolicy Alerts::update(Instant now) {
  for (std::size_t index = 0; index < alerts_.size(); ++index) {
    Alert& alert = alerts_[index];
    const signals::Value& holds = alert.frame.condition()->value;
    alert.withdrawn &= holds.is_true();
    const bool is_known = holds.has_data && !alert.withdrawn;
    queue_.set_condition(index, is_known ? std::optional(holds.is_true()) : std::nullopt, now);
  }
  const AlertQueue::Decision decision = queue_.decide(now);
  shown_ = decision.shown && !alerts_[*decision.shown].withdrawn ? decision.shown : std::nullopt;
  std::vector<scene::Overlay> overlays;
  if (shown_) {
    Alert& alert = alerts_[*shown_];
    overlays.push_back({alert.frame.current(), Point{alert.box.left, alert.box.top}});
    if (decision.is_new)
      actions_.emplace_back(AlertShown{*shown_, binder_.app().alerts[*shown_].name});
  }
  scene_.set_overlays(overlays);
  if (std::exchange(count_, decision.count) != decision.count) {
    std::ignore = values_.set(kAlertCountSignal, signals::Value::of(count_), now);
  }
  return UpdatePolicy::at(decision.next_change);
}

Result<> Alerts::check_clear(std::size_t alert, const Transform& output) const {
  const Rect box = output.map_bounds(alerts_[alert].box);
  for (std::size_t node = 0; node < vital_.size(); ++node) {
    const auto bounds = scene_.bounds(vital_[node]);
    if (!bounds || bounds->intersected(box).empty()) continue;
    const AlertSpec& spec = binder_.app().alerts[alert];
    return fail("{}: the alert '{}' would cover {}; move it with 'slot' or 'position'",
                spec.frame.origin, spec.name, scene::describe(binder_.vital_nodes()[node]));
  }
  return {};
}

Result<bool> Alerts::keep_clear_of_vital_nodes(const Transform& output) {
  if (!std::exchange(checked_all_, true)) {
    Problems problems;
    for (std::size_t alert = 0; alert < alerts_.size(); ++alert) {
      const auto clear = check_clear(alert, output);
      if (!clear) problems.add("", "{}", clear.error().message);
    }
    SL_TRY(problems.result());
  }
  const auto clear = shown_ ? check_clear(*shown_, output) : Result<>();
  if (clear) return false;
  log_error("{}", clear.error().message);
  alerts_[*shown_].withdrawn = true;
  shown_.reset();
  scene_.set_overlays({});
  binder_.watchers().wake(*watcher_);
  return true;
}

}  // namespace steadylight::app
