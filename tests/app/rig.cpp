#include "app/rig.h"

#include <thread>

namespace steadylight::test {
namespace {

std::string design_table(std::string_view file, std::string_view root) {
  return fmt::format(
      "[design]\nfile = '{}'\nroot = '{}'\nfonts = '/usr/share/fonts/opentype/inter'\n",
      source_path(file), root);
}

app::Definition with_file(app::Definition definition, const ScratchFolder& folder,
                          const std::string& toml) {
  definition.toml_path =
      folder.write("app.toml", toml + "\n[signals.A]\n[signals.B]\n[signals.'Vehicle.Speed']\n");
  return definition;
}

}  // namespace

std::string gauge_design() {
  return design_table("examples/speedometer/design.json", "#gauge");
}

std::string cluster_design() {
  return design_table("examples/cluster/cluster.json", "#cluster") + "animate = false\n";
}

AppRig::AppRig(const std::string& toml, app::Definition definition)
    : definition_(with_file(std::move(definition), folder_, toml)),
      simulation_(must(app::Simulation::start(definition_, app::Simulation::Feed::ByHand))) {}

AppRig& AppRig::set(std::string_view signal, std::optional<double> value) {
  must(simulation_.set(signal, value ? signals::Value::of(*value) : signals::Value{}));
  return wait(0);
}

AppRig& AppRig::press(const std::string& key) {
  simulation_.send(app::KeyPressed{key});
  return wait(0);
}

AppRig& AppRig::wait(double seconds) {
  must(simulation_.advance(from_seconds(seconds)));
  return *this;
}

std::string start_error(const std::string& toml, app::Definition definition) try {
  const AppRig rig(toml, std::move(definition));
  return "";
} catch (const std::runtime_error& error) {
  return error.what();
}

}  // namespace steadylight::test
