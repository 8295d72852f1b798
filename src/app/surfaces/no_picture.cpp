#include "app/surfaces/no_picture.h"

#include <algorithm>

#include "render/cpu/cpu_renderer.h"

namespace steadylight::app {

Pixmap draw_no_picture(Size node) {
  using namespace displaylist;
  constexpr float kLongestSide = 640;
  constexpr Color kGround{0.11F, 0.12F, 0.14F, 1};
  constexpr Color kInk{0.62F, 0.65F, 0.7F, 1};
  const float scale = std::min(1.F, kLongestSide / std::max({node.width, node.height, 1.F}));
  const auto pixels = [&](float side) { return side * scale >= 1 ? std::lround(side * scale) : 1; };
  Pixmap picture(pixels(node.width), pixels(node.height));
  const Point size{static_cast<float>(picture.width), static_cast<float>(picture.height)};
  const float unit = std::min(size.x, size.y) / 100;

  const auto lens = std::make_shared<Path>();
  lens->move_to({7, 0});
  lens->line_to({20, -9});
  lens->line_to({20, 9});
  lens->close();
  const auto slash = std::make_shared<Path>();
  slash->move_to({-20, -18});
  slash->line_to({16, 18});
  const std::array draws{Draw{RoundedRect{{-20, -11, 9, 11}, {4, 4, 4, 4}}, kInk},
                         Draw{PathShape{lens}, kInk},
                         Draw{PathShape{slash}, kGround, StrokeStyle{7, LineCap::Round}},
                         Draw{PathShape{slash}, kInk, StrokeStyle{2.5F, LineCap::Round}}};
  Patch patch{
      SetItem{kRootItem, Group{Transform::translate(size * 0.5F) * Transform::scale(unit, unit)}}};
  SetChildren children{kRootItem, {}};
  for (const Draw& draw : draws) {
    children.children.push_back(static_cast<ItemId>(patch.size()));
    patch.emplace_back(SetItem{children.children.back(), draw});
  }
  patch.emplace_back(children);
  render::CpuRenderer renderer({picture.width, picture.height, kGround});
  renderer.apply(patch);
  renderer.draw(picture.view(), 0);
  return picture;
}

}  // namespace steadylight::app
