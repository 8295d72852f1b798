#include "speedometer.h"

#include <gtest/gtest.h>
#include <steadylight/app/simulation.h>

namespace speedometer {
namespace {

using app::Simulation;
using steadylight::signals::Value;

class Speedometer : public testing::Test {
 protected:
  std::unique_ptr<App> gauge = make_app(SPEEDOMETER_FOLDER "/sources.toml");
};

TEST_F(Speedometer, ShowsTheSpeedAndChimesOnceAboveTheLimit) {
  auto simulation = Simulation::start(gauge->definition(), Simulation::Feed::ByHand);
  ASSERT_TRUE(simulation) << simulation.error().message;
  for (const double kmh : {100, 130, 140, 80}) {
    ASSERT_TRUE(simulation->set("Vehicle.Speed", Value::of(kmh)));
    ASSERT_TRUE(simulation->advance());
  }
  EXPECT_EQ(gauge->model().speed.text, "80");
  EXPECT_EQ(gauge->model().peak.text, "Top speed 140");
  EXPECT_EQ(simulation->take_effects().size(), 1);

  simulation->send(app::KeyPressed{"u"});
  ASSERT_TRUE(simulation->advance());
  EXPECT_EQ(gauge->model().speed.text, "50");
  EXPECT_EQ(simulation->policy(), app::UpdatePolicy::idle());

  ASSERT_TRUE(simulation->set("Vehicle.Speed", Value{}));
  ASSERT_TRUE(simulation->advance());
  EXPECT_EQ(gauge->model().speed.text, std::nullopt);
}

TEST_F(Speedometer, HasThePixelsAndChimesOfTheTomlApp) {
  const app::Definition toml{.toml_path = SPEEDOMETER_FOLDER "/app.toml"};
  auto in_toml = Simulation::start(toml);
  auto in_cpp = Simulation::start(gauge->definition());
  ASSERT_TRUE(in_toml) << in_toml.error().message;
  ASSERT_TRUE(in_cpp) << in_cpp.error().message;
  const steadylight::Pixmap first = in_cpp->picture();
  for (int frame = 0; frame < 400; ++frame) {
    for (Simulation* simulation : {&*in_toml, &*in_cpp}) {
      if (frame == 150 || frame == 330) simulation->send(app::KeyPressed{"u"});
      if (frame == 300) simulation->send(app::KeyPressed{"r"});
      ASSERT_TRUE(simulation->advance());
    }
    ASSERT_TRUE(in_toml->picture() == in_cpp->picture()) << "frame " << frame;
    ASSERT_EQ(in_toml->take_effects().size(), in_cpp->take_effects().size()) << "frame " << frame;
  }
  EXPECT_FALSE(in_cpp->picture() == first);
}

}  // namespace
}  // namespace speedometer
