#include "guard/choice_table.h"

#include <algorithm>

namespace steadylight::guard {

bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](char x, char y) { return std::tolower(x & 0xff) == std::tolower(y & 0xff); });
}

std::optional<std::size_t> ChoiceTable::pick(const signals::Value& value,
                                             signals::ValueType type) const {
  if (!value.has_data) return no_data;
  for (const Row& row : rows) {
    if (!value.text.empty() && same_letters(value.text, row.text)) return row.outcome;
  }
  if (type != signals::ValueType::Text) {
    for (const Row& row : rows) {
      if (row.range && value.number >= (*row.range)[0] && value.number <= (*row.range)[1]) {
        return row.outcome;
      }
    }
  }
  return otherwise ? otherwise : no_data;
}

}  // namespace steadylight::guard
