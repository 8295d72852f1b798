#include "steadylight/signals/expression.h"

#include "signals/rig.h"
#include "steadylight/signals/units.h"

namespace steadylight::signals {
namespace {

class Expressions : public testing::Test {
 protected:
  Expressions() {
    catalogue.add({.name = "x", .unit = "km/h"});
    catalogue.add({.name = "Wheel.Speed", .unit = "m/s"});
    catalogue.add({.name = "gear", .labels = {{0, "P"}, {1, "D"}}});
    catalogue.add({.name = "lost"});
    catalogue.add({.name = "song title", .type = ValueType::Text});
    catalogue.add({.name = "heat", .unit = "°C"});
  }

  static std::string shown(const Value& value) {
    if (!value.has_data) return "none";
    return value.text.empty() ? fmt::format("{:g}", value.number) : std::string(value.text);
  }

  /// The results for a value of x each second. NaN is no data.
  std::string trace(std::string_view text, const std::vector<double>& inputs,
                    const Wanted& wanted = {}) {
    const Expression rule = must(Expression::compile(text, catalogue, wanted));
    state = rule.new_state();
    std::string results;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      values[0] = std::isnan(inputs[i]) ? Value{} : Value::of(inputs[i]);
      results += (i == 0 ? "" : " ") + shown(rule.evaluate(values, at_second(i), state));
    }
    return results;
  }

  Catalogue catalogue;
  std::vector<Value> values = {{}, Value::of(10),          {true, 1, "D"},
                               {}, Value::of_text("Help"), Value::of(100)};
  ExpressionState state;
};

TEST_F(Expressions, CalculateAndPropagateNoData) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 + 2 * 3 - -4 / 2 % 3", "9"},
      {"10 - 3 - 2", "5"},
      {"x + Wheel.Speed", "86"},
      {"Wheel.Speed / x", "0.72"},
      {"heat / x", "2"},
      {"x > Wheel.Speed && !(x >= 51)", "1"},
      {"not x < 10 and gear", "1"},
      {"gear == 'D'", "1"},
      {"\"P\" != gear", "1"},
      {"gear == true", "1"},
      {"label(gear)", "D"},
      {"song title", "Help"},
      {"`song title` == 'Help' ? 'a' : 'b'", "a"},
      {"clamp(x, 0, 20) + min(1, 2) + max(1, 2)", "23"},
      {"floor(1.5) + ceil(1.5) + round(2.5) + abs(-1) + sqrt(4)", "9"},
      {"convert(heat, 'degF')", "212"},
      {"lost + 1", "none"},
      {"lost < 1", "none"},
      {"not lost", "none"},
      {"lost and true", "none"},
      {"lost and false", "0"},
      {"lost or true", "1"},
      {"lost or false", "none"},
      {"lost ? 1 : 2", "none"},
      {"x > 1 ? 3 : lost", "3"},
      {"has_data(lost)", "0"},
      {"or_else(lost, 4)", "4"},
      {"x / 0", "none"},
      {"round(-0.2)", "0"}};
  for (const auto& [text, result] : cases) EXPECT_EQ(trace(text, {50}), result) << text;
  EXPECT_EQ(trace("x", {160.9344}, {.unit = "mph"}), "100");
}

TEST_F(Expressions, AreCheckedAtLoad) {
  const std::pair<std::string, const char*> cases[] = {
      {"Wheel.Sped > 1", "nearest is 'Wheel.Speed'"},
      {"gear == 'd'", "nearest is 'D'"},
      {"x + heat", "cannot convert"},
      {"x + 'a'", "a number is needed"},
      {"1 < x < 3", "a condition"},
      {"x + 1 and true", "a condition is needed"},
      {"x = 1", "'=='"},
      {"(x", "column 3"},
      {"flor(x)", "'floor'"},
      {"min(x)", "takes 2"},
      {"delay(x, x)", "milliseconds"},
      {"'a", "never closed"},
      {"convert(heat - heat, 'degF')", "no unit"},
      {"", "found the end"},
      {std::string(100, '(') + "1", "limit of 32"},
      {std::string(5000, '1'), "limit of 4096"}};
  for (const auto& [text, cause] : cases)
    EXPECT_TRUE(fails_with(Expression::compile(text, catalogue), cause)) << text;
  EXPECT_TRUE(fails_with(Expression::compile("x", catalogue, {.unit = "bar"}), "cannot convert"));
  EXPECT_TRUE(
      fails_with(Expression::compile("x + 1", catalogue, {ValueType::Boolean}), "condition"));
}

TEST_F(Expressions, Remember) {
  EXPECT_EQ(trace("hysteresis(x, 10, 5)", {7, 10, 7, NAN, 7, 5, 7}), "0 1 1 none 1 0 0");
  EXPECT_EQ(trace("hysteresis(x, 5, 10)", {7, 5, 7, 10, 7}), "0 1 1 0 0");
  EXPECT_EQ(trace("latch(x > 5, x < 0)", {NAN, 1, 6, 1, NAN, -1, 1}), "none 0 1 1 1 0 0");
  EXPECT_EQ(trace("delay(x, 2000)", {1, 1, 0, 1, 1, 1, 0, NAN, 1}), "0 0 0 0 0 1 0 none 0");
  EXPECT_EQ(state.next_change, at_second(10));
  EXPECT_EQ(trace("delay(x, 0, 1500)", {1, 0, 0, 0}), "1 1 1 0");
  EXPECT_EQ(state.next_change, std::nullopt);
  EXPECT_EQ(trace("blink(x, 2000)", {0, 1, 1, 1}), "0 1 0 1");
  EXPECT_EQ(state.next_change, at_second(4));
}

TEST(Units, Convert) {
  const auto convert = [](double number, const char* from, const char* to) {
    const double there = must(find_conversion(from, to))(number);
    EXPECT_NEAR(must(find_conversion(to, from))(there), number, 1e-9);
    return there;
  };
  EXPECT_EQ(convert(10, "m/s", "Unit_KiloMeterPerHour"), 36);
  EXPECT_NEAR(convert(-40, "deg C", "°F"), -40, 1e-9);
  EXPECT_NEAR(convert(300, "K", "fahrenheit"), 80.33, 1e-9);
  EXPECT_NEAR(convert(2, "bar", "PSI"), 29.0075, 1e-4);
  EXPECT_NEAR(convert(10, "l/100km", "mpg"), 23.5215, 1e-4);
  EXPECT_NEAR(convert(10, "km/l", "mpg-uk"), 28.2481, 1e-4);
  EXPECT_NEAR(convert(100, "Â°C", "\uFFFDF"), 212, 1e-9);
  EXPECT_FALSE(find_conversion("kN", "km/h"));
  EXPECT_TRUE(fails_with(find_conversion("litre", "%"), "(volume)"));
  EXPECT_TRUE(fails_with(find_conversion("km/h", "mpj"), "'mpj' is unknown"));
}

}  // namespace
}  // namespace steadylight::signals
