#include "app/prepare/cutout_picture.h"

#include <algorithm>
#include <cmath>

#include "render/cpu/cpu_renderer.h"

namespace steadylight::app {

PixelRect pixels_around(const Rect& ink, int margin, int width, int height) {
  if (ink.empty()) return {};
  const Rect area = ink.grown(static_cast<float>(margin))
                        .intersected({0, 0, static_cast<float>(width), static_cast<float>(height)});
  if (area.empty()) return {};
  return {static_cast<int>(area.left), static_cast<int>(area.top),
          static_cast<int>(std::ceil(area.right)), static_cast<int>(std::ceil(area.bottom))};
}

Pixmap draw_drawing(const scene::Drawing& drawing, const Transform& to_picture, int width,
                    int height, Color background) {
  using displaylist::ItemId;
  const auto id_of = [](std::size_t entry) { return static_cast<ItemId>(entry); };
  displaylist::Patch patch;
  std::vector<std::vector<ItemId>> children(drawing.entries.size());
  patch.emplace_back(
      displaylist::SetItem{displaylist::kRootItem, displaylist::Group{.transform = to_picture}});
  for (std::size_t entry = 1; entry < drawing.entries.size(); ++entry) {
    patch.emplace_back(displaylist::SetItem{id_of(entry), drawing.entries[entry].item});
    children[drawing.entries[entry].parent].push_back(id_of(entry));
  }
  for (std::size_t entry = 0; entry < children.size(); ++entry) {
    if (children[entry].empty()) continue;
    patch.emplace_back(displaylist::SetChildren{id_of(entry), std::move(children[entry])});
  }
  Pixmap picture(width, height);
  render::CpuRenderer renderer({width, height, background});
  renderer.apply(patch);
  renderer.draw(picture.view(), 0);
  return picture;
}

Pixmap draw_cutout(const scene::Cutout& cutout, const PixelRect& box, Color background) {
  const Point corner{static_cast<float>(box.left), static_cast<float>(box.top)};
  return draw_drawing(cutout.drawing, Transform::translate(-corner), box.width(), box.height(),
                      background);
}

}  // namespace steadylight::app
