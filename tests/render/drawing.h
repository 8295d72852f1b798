#pragma once

#include <vector>

#include "render/cpu/cpu_renderer.h"

namespace steadylight::test {

inline Pixmap draw_patch(displaylist::Patch patch, const render::CpuSettings& settings) {
  render::CpuRenderer renderer(settings);
  Pixmap picture(settings.width, settings.height);
  renderer.apply(patch);
  renderer.draw(picture.view(), 0);
  return picture;
}

/// The root holds a group with id 1, and that holds `items`, with the ids from 2 on.
inline displaylist::Patch patch_of(const std::vector<displaylist::Item>& items,
                                   const displaylist::Group& group = {}) {
  using namespace displaylist;
  Patch patch;
  patch.emplace_back(SetItem{ItemId{1}, group});
  SetChildren children{ItemId{1}, {}};
  for (const Item& item : items) {
    children.children.push_back(static_cast<ItemId>(patch.size() + 1));
    patch.emplace_back(SetItem{children.children.back(), item});
  }
  patch.emplace_back(children);
  patch.emplace_back(SetChildren{kRootItem, {ItemId{1}}});
  return patch;
}

}  // namespace steadylight::test
