#include <glob.h>

#include <random>

#include "design/summary.h"
#include "files.h"
#include "scene/scene.h"

namespace steadylight::design {
namespace {

using Boxes = std::vector<std::pair<const Node*, Rect>>;

void collect_stored_boxes(const Node& parent, const Transform& to_root, Boxes& boxes) {
  for (const Node& child : parent.children) {
    if (!child.visible.value) continue;
    const Point corner{child.designed_box.left, child.designed_box.top};
    const Transform placement = to_root * Transform::translate(corner) * child.transform;
    boxes.emplace_back(&child, placement.map_bounds(Rect::of(child.size)));
    collect_stored_boxes(child, placement, boxes);
  }
}

/// Lays out each view of a Figma file. Returns how many layers it has compared.
std::size_t expect_stored_geometry(const std::string& path) {
  const scene::Resources resources = value_of(scene::Resources::open({.design = path}));
  std::size_t compared = 0;
  for (const View& view : resources.document->contents().views) {
    if (view.nested) continue;
    const Node& root = *value_of(resources.document->view(view));
    Boxes boxes;
    collect_stored_boxes(root, root.transform, boxes);
    scene::Scene scene = value_of(scene::Scene::create(resources, {.root = view.id}));
    for (const auto& [node, stored] : boxes) scene.select({node->id});
    displaylist::Patch patch;
    scene.resolve({}, patch);
    for (const auto& [node, stored] : boxes) {
      const Rect box = scene.bounds(scene.select({node->id})).value_or(Rect::none());
      const float error =
          std::max({std::abs(box.left - stored.left), std::abs(box.top - stored.top),
                    std::abs(box.right - stored.right), std::abs(box.bottom - stored.bottom)});
      EXPECT_LT(error, 0.05F) << path << ": " << node->name << " " << node->id;
    }
    compared += boxes.size();
  }
  return compared;
}

/// Layers whose stored places follow no rule, so that every difference from flexbox shows.
class RandomLayers {
 public:
  std::string layer(int depth) {
    std::string children;
    for (int left = depth == 0 ? 0 : below(4); left > 0; --left) {
      children += layer(depth - 1) + (left > 1 ? "," : "");
    }
    const std::string rule = pick({"LEFT", "RIGHT", "CENTER", "SCALE", "LEFT_RIGHT"});
    const auto [cos, sin] = below(6) == 0 ? std::pair(0.6, 0.8) : std::pair(1.0, 0.0);
    std::string text =
        fmt::format("{{'type': 'FRAME', 'id': '1:{}', 'children': [{}], ", ++ids_, children);
    text += fmt::format("'relativeTransform': [[{0}, {2}, {3}], [{1}, {0}, {4}]], ", cos, sin, -sin,
                        below(50), ids_ % 37);
    text += fmt::format("'size': {{'x': {}, 'y': {}}}, ", 20 + below(200), 20 + ids_ * 7 % 90);
    text += fmt::format("'constraints': {{'horizontal': '{0}', 'vertical': '{0}'}}", rule);
    const auto add = [&](std::string_view name, std::initializer_list<const char*> choices) {
      text += fmt::format(", '{}': {}", name, pick(choices));
    };
    add("layoutMode", {"'NONE'", "'HORIZONTAL'", "'VERTICAL'"});
    add("primaryAxisAlignItems", {"'MIN'", "'CENTER'", "'MAX'", "'SPACE_BETWEEN'"});
    add("counterAxisAlignItems", {"'MIN'", "'CENTER'", "'MAX'", "'BASELINE'"});
    add("primaryAxisSizingMode", {"'AUTO'", "'FIXED'"});
    add("counterAxisSizingMode", {"'AUTO'", "'FIXED'"});
    add("layoutAlign", {"'INHERIT'", "'STRETCH'"});
    add("layoutPositioning", {"'AUTO'", "'AUTO'", "'ABSOLUTE'"});
    add("layoutGrow", {"0", "1"});
    add("itemSpacing", {"0", "8", "-4"});
    add("paddingLeft", {"0", "9"});
    add("paddingBottom", {"0", "5"});
    add("maxWidth", {"null", "null", "300"});
    return text + "}";
  }

 private:
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::mt19937 random_{1};
  int ids_ = 0;
};

std::vector<std::string> files_like(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

using StoredGeometry = DesignTest;

TEST_F(StoredGeometry, RandomLayersLandOnIt) {
  RandomLayers layers;
  std::string page = layers.layer(3);
  for (int i = 0; i < 300; ++i) page += "," + layers.layer(3);
  EXPECT_GT(expect_stored_geometry(folder.write("random.json", rest_file(page))), 1000U);
}

TEST_F(StoredGeometry, RealFigmaFilesLandOnIt) {
  const auto designs = test::shared_path("designs/figma");
  if (!designs) GTEST_SKIP();
  std::size_t compared = 0;
  for (const char* pattern : {"/fig/*.fig", "/rest/*.json"}) {
    for (const std::string& path : files_like(*designs + pattern)) {
      compared += expect_stored_geometry(path);
    }
  }
  EXPECT_GT(compared, 700U);
}

TEST(RealDcfFiles, EveryViewDecodes) {
  const auto designs = test::shared_path("designs/dcf");
  if (!designs) GTEST_SKIP();
  const std::vector<std::string> paths = files_like(*designs + "/*.dcf");
  EXPECT_FALSE(paths.empty());
  for (const std::string& path : paths) {
    EXPECT_FALSE(value_of(summarize(value_of(open_document(path)))).roots.empty()) << path;
  }
}

}  // namespace
}  // namespace steadylight::design
