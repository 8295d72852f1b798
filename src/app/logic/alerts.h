#pragma once

#include <deque>
#include <vector>

#include "app/bind/binder.h"
#include "app/logic/alert_queue.h"
#include "app/logic/values.h"
#include "steadylight/app/actions.h"

namespace steadylight::app {

/// Shows the head of the alert queue above the root.
class Alerts {
 public:
  /// Borrows all. Adds to `actions`.
  Alerts(Binder& binder, scene::Scene& scene, Values& values, std::deque<Action>& actions)
      : binder_(binder),
        scene_(scene),
        values_(values),
        actions_(actions),
        queue_(binder.app().alerts) {}

  /// Call it after the root's other bindings. `size` is the root's.
  void compile(Scope& root, Size size);
  void acknowledge();

  /// Call it after each resolve. The first time, it fails if any alert would cover the speed, the
  /// gear or a telltale. If one of those later moves under the alert on screen, that alert is
  /// withdrawn, and this returns true: resolve again.
  Result<bool> keep_clear_of_vital_nodes(const Transform& output);

 private:
  struct Alert {
    BoundComponent frame;
    /// In the root.
    Rect box;
    bool withdrawn = false;
  };

  Rect place(const AlertSpec& spec, Scope& root, Size root_size, Size frame_size);
  UpdatePolicy update(Instant now);
  Result<> check_clear(std::size_t alert, const Transform& output) const;

  Binder& binder_;
  scene::Scene& scene_;
  Values& values_;
  std::deque<Action>& actions_;
  AlertQueue queue_;
  Watcher* watcher_ = nullptr;
  std::vector<Alert> alerts_;
  std::vector<scene::Handle> vital_;
  std::optional<std::size_t> shown_;
  int count_ = -1;
  bool checked_all_ = false;
};

}  // namespace steadylight::app
