#pragma once

#include <functional>
#include <map>
#include <string>

#include "design/node.h"

namespace steadylight::design {

/// Changes that a file lists for an instance. One may reject() the file.
struct Overrides {
  using Change = std::function<void(Node&)>;

  Change root;
  /// By layer name. They do not reach into a nested instance.
  std::map<std::string, Change, std::less<>> descendants;
};

/// `variant`, in the place of `instance` and with its overrides. `original` is the component that
/// the instance was made from, or null if the file lacks it.
Node swap_variant(const Node& instance, const Node* original, const Node& variant);

}  // namespace steadylight::design
