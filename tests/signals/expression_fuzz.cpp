#include "steadylight/signals/expression.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight;
  using namespace steadylight::signals;
  Catalogue catalogue;
  catalogue.add({.name = "a", .unit = "km/h"});
  catalogue.add({.name = "b", .unit = "mph", .labels = {{1, "D"}}});
  catalogue.add({.name = "t", .type = ValueType::Text});
  const auto rule = Expression::compile({reinterpret_cast<const char*>(data), size}, catalogue);
  if (!rule) return 0;
  ExpressionState state = rule->new_state();
  std::vector<Value> values = {Value::of(-1e300), {true, 1, "D"}, Value::of_text("x")};
  for (Value& value : values) {
    rule->evaluate(values, state.next_change.value_or(Instant()), state);
    value = {};
  }
  return 0;
}
