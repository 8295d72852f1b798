#include "steadylight/signals/catalogue.h"

#include <algorithm>
#include <tuple>

#include "base/check.h"
#include "base/nearest_name.h"

namespace steadylight::signals {

std::string_view SignalInfo::label_of(double value) const {
  const auto found = std::partition_point(labels.begin(), labels.end(),
                                          [&](const Label& label) { return label.value < value; });
  return found != labels.end() && found->value == value ? std::string_view(found->text) : "";
}

Result<double> SignalInfo::value_of(std::string_view label) const {
  for (const Label& known : labels)
    if (known.text == label) return known.value;
  if (labels.empty()) return fail("'{}' takes numbers, and '{}' is not one", name, label);
  std::vector<std::string> texts;
  texts.reserve(labels.size());
  for (const Label& known : labels) texts.push_back(known.text);
  return fail("'{}' has no label '{}'{}", name, label, nearest_name_hint(label, texts));
}

SignalId Catalogue::add(SignalInfo signal) {
  const auto id = static_cast<SignalId>(signals_.size());
  SL_CHECK(ids_.emplace(signal.name, id).second);
  std::sort(signal.labels.begin(), signal.labels.end(), [](const Label& a, const Label& b) {
    return std::tie(a.value, a.text) < std::tie(b.value, b.text);
  });
  signals_.push_back(std::move(signal));
  return id;
}

std::optional<SignalId> Catalogue::find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

Result<SignalId> Catalogue::require(std::string_view name) const {
  if (const std::optional<SignalId> id = find(name)) return *id;
  std::vector<std::string> names;
  names.reserve(size());
  for (const SignalInfo& signal : signals_) names.push_back(signal.name);
  return fail("unknown signal '{}'{}", name, nearest_name_hint(name, names));
}

std::vector<SignalId> Catalogue::ids() const {
  std::vector<SignalId> ids(size());
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = static_cast<SignalId>(i);
  return ids;
}

}  // namespace steadylight::signals
