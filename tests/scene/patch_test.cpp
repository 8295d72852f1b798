#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "assets/image/image_cache.h"
#include "assets/image/png_writer.h"
#include "displaylist/display_list.h"
#include "scene/rig.h"

namespace steadylight::scene {
namespace {

using design::Node;

Node card(const std::string& state) {
  const bool is_big = state == "big";
  Node title = label("title", {2, 2}, state);
  title.text->style.decoration = design::Decoration::Underline;
  Node extra = box("extra", {0, 0, 8, 8}, kGreen);
  extra.visible.value = is_big;
  Node dot = is_big ? ellipse("dot", {25, 5, 45, 25}, kRed) : box("dot", {5, 15, 12, 22}, kRed);
  Node frame = box("", {0, 0, is_big ? 40.0F : 30.0F, 24}, kBlue.faded(0.3F), {title, dot, extra});
  frame.style.clips = true;
  frame.geometry.radii.fill({4});
  if (is_big) frame.children.push_back(box("badge", {30, 0, 36, 6}, kBlue));
  return variant("Card", "size=" + state, frame);
}

/// A little of everything. Its names are in kNames.
Resources busy_design() {
  Node bar = box("bar", {0, 90, 50, 96}, kGreen);
  bar.meter = {.kind = design::MeterKind::Bar};
  bar.style.stroke = {.paints = solid(kBlue), .align = design::StrokeAlign::Inside};
  Node arc = ellipse("arc", {60, 50, 96, 86}, kRed);
  arc.meter = {.kind = design::MeterKind::Arc, .start = 135, .end = 405};
  arc.geometry.arc.inner_ratio = 0.6F;
  arc.style.mask = design::Mask::Alpha;
  Node glow = box("glow", {60, 50, 96, 86});
  glow.style.fills = {{design::GradientPaint{
      .x_axis = {{1, 0}}, .y_axis = {{}, {0, 1}}, .stops = {{0, {kRed, "accent"}}, {1, {kBlue}}}}}};
  Node needle = vector("needle", {20, 60, 50, 66}, {{0, 0}, {30, 3}, {0, 6}}, kRed);
  needle.meter = {.kind = design::MeterKind::Rotation, .end = 270};
  needle.style.shadows = {{.color = {kBlue}, .offset = {1, 1}, .sigma = 1}};
  needle.style.blend = BlendMode::Multiply;
  Node panel = box("panel", {15, 52, 55, 80}, kGreen.faded(0.2F), {needle});
  panel.style.clips = panel.style.isolated = true;
  const Node top = row(
      "top", {},
      {label("text", {}, "0"), instance("card", card("small")), box("slot", {0, 0, 9, 9}, kRed)});
  return resources_of({root({top, row("list", {0, 26}, {}), panel, bar, arc, glow}), card("small"),
                       card("big"), box("icon", {0, 0, 7, 7}, kGreen)});
}

const std::vector<std::string> kNames{"bar",   "arc",  "glow",  "needle", "panel",
                                      "top",   "text", "card",  "slot",   "list",
                                      "title", "dot",  "extra", "badge",  "icon"};

class Chooser {
 public:
  explicit Chooser(unsigned seed) : random_(seed) {}

  unsigned below(std::size_t count) { return random_() % count; }
  float amount(int most) { return static_cast<float>(below(most * 4)) / 4; }
  Color color() { return {amount(1), amount(1), amount(1), 1 - amount(1)}; }
  std::string size() { return below(2) ? "big" : "small"; }

  Component component() {
    Component chosen{.name = below(3) ? "Card" : "icon", .key = std::to_string(below(4))};
    if (below(2)) chosen.customizations.variants["size"] = size();
    if (below(2)) chosen.customizations.nodes[{"title"}].text = std::to_string(below(99));
    return chosen;
  }

  void change(Customizations& all) {
    const std::string& name = kNames[below(kNames.size())];
    NodeSettings& node = all.nodes[{name}];
    switch (below(13)) {
      case 0:
        all.nodes.erase({name});
        break;
      case 1:
        all.nodes[{below(2) ? "text" : "title"}].text = std::string(below(5), 'W');
        break;
      case 2:
        node.visibility = static_cast<Visibility>(below(6) % 3 * below(2));
        break;
      case 3:
        all.nodes[{kNames[below(4)]}].meter = below(6) ? MeterValue(amount(100)) : std::nullopt;
        break;
      case 4:
        node.style = {.fill = color(), .opacity = 1 - amount(1)};
        break;
      case 5:
        node.style = {.stroke = color(), .corner_radius = amount(6), .width = amount(40)};
        break;
      case 6:
        node.transform = {.rotation = amount(30), .translate_x = amount(9)};
        break;
      case 7:
        all.variants["size"] = size();
        break;
      case 8:
        all.nodes[{"card"}].variant["size"] = size();
        break;
      case 9:
        all.variables["accent"] = color();
        break;
      case 10:
        all.nodes[{below(2) ? "slot" : "text"}].replacement.assign(below(2), component());
        break;
      case 11:
        node.scroll = {amount(20), 0};
        break;
      default: {
        auto& items = all.nodes[{"list"}].children.emplace(below(4));
        std::generate(items.begin(), items.end(), [&] { return component(); });
      }
    }
  }

 private:
  std::mt19937 random_;
};

void select_all(Screen& screen) {
  for (const std::string& name : kNames) screen.scene.select({name});
}

TEST(Patches, LeaveThePictureOfAFreshScene) {
  const Resources resources = busy_design();
  for (unsigned seed = 0; seed < 40; ++seed) {
    Chooser choose(seed);
    Screen patched(resources, seed % 2 == 0);
    select_all(patched);
    Customizations customizations;
    for (int round = 0; round < 25; ++round) {
      for (unsigned frames = 1 + choose.below(3); frames > 0; --frames) {
        choose.change(customizations);
        patched.scene.customize(customizations);
        patched.show(0.05);
      }
      ASSERT_FALSE(patched.show(5));
      Screen fresh(resources);
      select_all(fresh);
      fresh.scene.customize(customizations);
      fresh.show();
      ASSERT_TRUE(patched.picture == fresh.picture) << "seed " << seed << ", round " << round;
    }
  }
}

TEST(Patches, OfValuesSetOnlyTheirOwnItems) {
  Screen screen(busy_design());
  select_all(screen);
  screen.scene.set_text(screen["title"], "a");
  screen.scene.set_meter(screen["bar"], 10);
  screen.scene.set_meter(screen["arc"], 10);
  screen.scene.set_transform(screen["root"], NodeTransform{});
  screen.show();
  const auto expect_items = [&](std::size_t count) {
    screen.show();
    EXPECT_TRUE(screen.only_sets_items());
    EXPECT_EQ(screen.patch.size(), count);
  };
  expect_items(0);
  screen.scene.set_text(screen["title"], "");
  expect_items(2);
  screen.scene.set_meter(screen["bar"], 0);
  expect_items(2);
  screen.scene.set_meter(screen["arc"], 90);
  expect_items(2);
  screen.scene.set_visibility(screen["panel"], Visibility::Gone);
  expect_items(1);
  screen.scene.set_transform(screen["root"], NodeTransform{.scale_x = 2, .scale_y = 2});
  expect_items(1);
}

TEST(Patches, HaveNoNeedlessGroupsLayersOrClips) {
  Node faded = box("faded", {10, 10, 20, 20}, kRed);
  faded.style.opacity.value = 0.5F;
  Node frame = box("frame", {0, 0, 50, 50}, {}, {faded});
  frame.style.clips = frame.style.isolated = true;
  Screen screen({root({frame})});
  screen.show();
  // The list's own root, the design's, and the frame.
  EXPECT_EQ(screen.groups(), std::vector<displaylist::Group>(3));

  screen.scene.set_transform(screen["faded"], NodeTransform{.translate_x = 35});
  EXPECT_NE(screen.at(49, 15), kWhitePixel);
  EXPECT_EQ(screen.at(50, 15), kWhitePixel);
}

TEST(Patch, ALongListShowsAndSendsOnlyWhatIsInView) {
  Node list = box("list", {0, 0, 100, 40});
  list.layout.direction = design::Direction::Column;
  list.style.clips = true;
  Screen screen(
      {root({list}), box("item", {0, 0, 50, 20}, kRed, {box("dot", {0, 0, 5, 5}, kBlue)})});
  std::vector<Component> items(200, {.name = "item"});
  const Handle handle = screen["list"];
  screen.scene.set_children(handle, items);
  for (const float offset : {0.0F, 2010.0F, 2030.0F, 10.0F}) {
    screen.scene.set_scroll(handle, {0, offset});
    screen.show();
    EXPECT_TRUE(offset == 0 || screen.patch.size() < 10) << screen.patch.size();
    EXPECT_EQ(screen.at(2, offset == 0 ? 22 : 32), kBluePixel);
    EXPECT_EQ(screen.at(20, 39), kRedPixel);
  }
  items[100].customizations.nodes[{"dot"}].transform = {.translate_x = 70, .translate_y = -1980};
  screen.scene.set_children(handle, items);
  EXPECT_EQ(screen.at(72, 12), kBluePixel);
}

TEST(Patch, AChangedTextGetsTheMemoryOfAnEarlierOne) {
  Scene scene = Scene::create(resources_of({root({label("text", {}, "0")})}), {"root"}).value();
  const Handle text = scene.select({"text"});
  displaylist::DisplayList list;
  displaylist::Patch patch;
  for (int value = 0; value < 200; ++value) {
    const auto& spares = patch.spare_glyphs;
    const Glyph* spare = spares.empty() ? nullptr : spares.back().data();
    scene.set_text(text, std::to_string(value));
    scene.resolve({}, patch);
    if (value > 3) {
      const auto& draw =
          std::get<displaylist::Draw>(std::get<displaylist::SetItem>(patch.back()).item);
      ASSERT_EQ(std::get<GlyphRun>(draw.shape).glyphs.data(), spare);
    }
    list.apply(patch);
  }
}

TEST(Patch, AnImageIsDecodedWhenItFirstShows) {
  Pixmap red(4, 4);
  std::ranges::fill(red.pixels, kRedPixel);
  const std::string png = assets::encode_png(red.view());
  Node photo = box("photo", {0, 0, 20, 20});
  photo.style.fills = {{design::ImagePaint{.key = "red"}}};
  const Resources resources = resources_of({root({box("panel", {0, 0, 50, 50}, {}, {photo})})});
  ASSERT_TRUE(resources.images->expect("red", [&] { return assets::EncodedImage{"red", png}; }));
  Screen screen(resources);
  screen.scene.set_visibility(screen["panel"], Visibility::Gone);
  EXPECT_EQ(screen.at(9, 9), kWhitePixel);
  EXPECT_EQ(resources.images->kept_bytes(), 0U);
  screen.scene.set_visibility(screen["panel"], Visibility::Shown);
  EXPECT_EQ(screen.at(9, 9), kRedPixel);
}

}  // namespace
}  // namespace steadylight::scene
