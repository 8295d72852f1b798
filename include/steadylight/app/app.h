#pragma once

#include <memory>
#include <string>
#include <utility>

#include "steadylight/app/definition.h"
#include "steadylight/app/run.h"

namespace steadylight::app {

/// The default reducer. Derive from it to handle actions yourself.
template <typename State>
class Reducer {
 public:
  virtual ~Reducer() = default;

  /// Runs on the reducer thread, one action at a time. It must not block: return an effect.
  virtual Effects reduce(State& /*state*/, const Action& action, Cluster& cluster) {
    return cluster.reduce_by_default(action);
  }
};

template <typename State, typename Model>
class Presenter {
 public:
  virtual ~Presenter() = default;

  /// Runs on the reducer thread: at the start, after actions, and when its last result asks for it.
  virtual UpdatePolicy present(const State& state, const Cluster& cluster, Model& model) = 0;
};

/// Where a call stands in the app's source, for messages.
struct CallSite {
  CallSite(const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : text(std::string(file) + ':' + std::to_string(line)) {}

  std::string text;
};

/// A TOML file, which names the design and the signals and may hold bindings too, with a state, a
/// reducer and a presenter in C++. Names are checked when it starts.
template <typename State, typename Model>
class App {
 public:
  explicit App(std::string toml_path) {
    definition_.toml_path = std::move(toml_path);
    definition_.reduce = [this](const Action& action, Cluster& cluster) {
      return reducer_->reduce(state_, action, cluster);
    };
  }
  App(const App&) = delete;
  App& operator=(const App&) = delete;

  /// A signal's name or an expression, converted to `unit` if one is given.
  Input input(std::string expression, std::string unit = "", const CallSite& site = {}) {
    definition_.inputs.push_back({site.text, std::move(expression), std::move(unit)});
    return static_cast<Input>(definition_.inputs.size() - 1);
  }

  /// `Field` is one of the types of fields.h.
  template <typename Field>
    requires std::is_constructible_v<FieldPointer, const Field*>
  void bind(Field Model::* field, Nodes nodes, const CallSite& site = {}) {
    definition_.fields.push_back({site.text, std::move(nodes), &(model_.*field)});
  }

  void telltale(Nodes nodes, guard::TelltaleRule rule, const CallSite& site = {}) {
    definition_.telltales.push_back({site.text, std::move(nodes), std::move(rule)});
  }

  void set_reducer(std::unique_ptr<Reducer<State>> reducer) { reducer_ = std::move(reducer); }

  void set_presenter(std::unique_ptr<Presenter<State, Model>> presenter) {
    presenter_ = std::move(presenter);
    definition_.present = [this](const Cluster& cluster) {
      return presenter_->present(state_, cluster, model_);
    };
  }

  /// The place to start threads of your own: run() forks, and leaves earlier ones behind.
  void on_start(std::function<void(const Send&)> start) { definition_.on_start = std::move(start); }

  /// Gets each effect once, in order, off the reducer thread.
  void on_effect(std::function<void(const Effect&, const Send&)> handle) {
    definition_.on_effect = std::move(handle);
  }

  /// Call it before the process starts a thread. The state changes in the renderer's process only.
  Result<> run(const RunOptions& options = {}) const { return app::run(definition_, options); }

  /// For Simulation::start(), under which state() and model() are live.
  const Definition& definition() const { return definition_; }
  State& state() { return state_; }
  const Model& model() const { return model_; }

 private:
  State state_{};
  Model model_{};
  std::unique_ptr<Reducer<State>> reducer_ = std::make_unique<Reducer<State>>();
  std::unique_ptr<Presenter<State, Model>> presenter_;
  Definition definition_;
};

}  // namespace steadylight::app
