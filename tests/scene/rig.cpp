#include "scene/rig.h"

#include <algorithm>

#include "assets/font/font_library.h"
#include "assets/fonts.h"
#include "assets/image/image_cache.h"

namespace steadylight::scene {

using design::Length;
using design::Node;

design::Paints solid(Color color) {
  return {{.source = design::Bound<Color>{color}}};
}

Node box(std::string name, Rect place, Color fill, std::vector<Node> children) {
  Node node{.id = "id of " + name, .name = std::move(name)};
  node.layout.absolute = true;
  node.layout.inset.left = Length::points(place.left);
  node.layout.inset.top = Length::points(place.top);
  node.layout.width = Length::points(place.width());
  node.layout.height = Length::points(place.height());
  node.layout.align_items = design::Align::Start;
  node.size = place.size();
  node.designed_box = place;
  if (fill.a > 0) node.style.fills = solid(fill);
  node.children = std::move(children);
  return node;
}

Node ellipse(std::string name, Rect place, Color fill) {
  Node node = box(std::move(name), place, fill);
  node.geometry.kind = design::ShapeKind::Ellipse;
  return node;
}

Node vector(std::string name, Rect place, const std::vector<Point>& corners, Color fill) {
  Node node = box(std::move(name), place, fill);
  auto path = std::make_shared<Path>();
  for (const Point corner : corners) path->empty() ? path->move_to(corner) : path->line_to(corner);
  node.geometry.kind = design::ShapeKind::Vector;
  if (fill.a > 0) {
    path->close();
    node.geometry.regions.push_back({{path}});
  } else {
    node.geometry.centre_lines.push_back({path});
  }
  return node;
}

Node label(std::string name, Point place, std::string content) {
  Node node = box(std::move(name), Rect::of({}, place), kBlue);
  node.layout.width = node.layout.height = {};
  node.text = design::Text{.content = {std::move(content)}, .style = {.family = "Inter"}};
  node.text->wraps = node.text->has_designed_size = false;
  return node;
}

Node in_flow(Node node) {
  node.layout.absolute = false;
  node.layout.inset = {};
  return node;
}

Node row(std::string name, Point place, std::vector<Node> children) {
  for (Node& child : children) child = in_flow(child);
  Node node = box(std::move(name), Rect::of({}, place), {}, std::move(children));
  node.layout.width = node.layout.height = {};
  return node;
}

Node root(std::vector<Node> children) {
  return box("root", {0, 0, kSide, kSide}, {}, std::move(children));
}

Node variant(const std::string& set, const std::string& properties, Node content) {
  content.name = properties;
  content.id = set + " " + properties;
  content.component = {content.id, properties, set, design::parse_variant_name(properties)};
  return content;
}

Node instance(std::string name, Node of, Point place) {
  of.id = "id of " + name;
  of.name = std::move(name);
  of.layout.inset.left = Length::points(place.x);
  of.layout.inset.top = Length::points(place.y);
  return of;
}

Resources resources_of(const std::vector<Node>& views, design::Variables variables) {
  static const std::shared_ptr<assets::FontLibrary> fonts =
      assets::FontLibrary::open({.folders = {assets::kInter}, .use_system_fonts = false}).value();
  design::Contents contents{.variables = std::move(variables)};
  for (const Node& view : views) {
    contents.views.push_back({.id = view.id,
                              .name = view.name,
                              .set_name = view.component ? view.component->set_name : "",
                              .decode = [view] { return view; }});
  }
  return {.document = std::make_shared<design::Document>("test", std::move(contents)),
          .fonts = fonts,
          .images = std::make_shared<assets::ImageCache>()};
}

Screen::Screen(const Resources& resources, bool animated)
    : scene(Scene::create(resources, {.root = "root", .animated = animated}).value()),
      renderer_({.width = kSide, .height = kSide, .background = kWhite}) {}

Screen::Screen(const std::vector<Node>& views, bool animated)
    : Screen(resources_of(views), animated) {}

bool Screen::show(double seconds) {
  now_ += from_seconds(seconds);
  patch.clear();
  const bool animates = scene.resolve(now_, patch);
  displaylist::Patch copy = patch;
  renderer_.apply(copy);
  renderer_.draw(picture.view(), std::exchange(age_, 1));
  return animates;
}

std::uint32_t Screen::at(int x, int y) {
  show();
  return picture.at(x, y);
}

Rect Screen::bounds(const std::string& name) {
  const Handle handle = (*this)[name];
  show();
  return scene.bounds(handle).value_or(Rect{});
}

std::string Screen::problems() {
  show();
  std::string all;
  for (const Problem& problem : scene.take_problems()) all += problem.message + "\n";
  return all;
}

std::vector<displaylist::Group> Screen::groups() const {
  std::vector<displaylist::Group> found;
  for (const displaylist::Change& change : patch) {
    const auto* set = std::get_if<displaylist::SetItem>(&change);
    if (const auto* group = set ? std::get_if<displaylist::Group>(&set->item) : nullptr) {
      found.push_back(*group);
    }
  }
  return found;
}

bool Screen::only_sets_items() const {
  return std::all_of(patch.begin(), patch.end(), [](const displaylist::Change& change) {
    return std::holds_alternative<displaylist::SetItem>(change);
  });
}

}  // namespace steadylight::scene
