#pragma once

#include "design/document.h"
#include "design/summary.h"

namespace steadylight::design {

/// For the fuzz targets: decodes each view, swaps its instances and unpacks each image. Failures
/// are expected; only crashes, hangs and leaks count.
inline void exercise(Result<Contents> contents) {
  if (!contents || !contents->variables.check_aliases()) return;
  const Document document("input", std::move(*contents));
  if (!summarize(document)) return;
  for (const auto& [key, load] : document.contents().images) document.image(key);
  for (const View& view : document.contents().views) {
    const Result<const Node*> root = document.view(view);
    if (!root) continue;
    for_each_node(**root, [&](const Node& node) {
      if (!node.component) return;
      for (const auto& [property, values] : document.variant_values(node.component->set_name)) {
        document.with_variant(node, {{property, values.back()}});
      }
    });
  }
}

}  // namespace steadylight::design
