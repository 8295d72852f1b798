#include "render/random_list.h"

#include <algorithm>

// Random calls stand in braces or in statements of their own, where their order is fixed.
namespace steadylight::test {

using namespace displaylist;

Point RandomItems::point() {
  return {between(-0.2F, 1.2F) * picture_.width, between(-0.2F, 1.2F) * picture_.height};
}

Rect RandomItems::rect() {
  Rect box = Rect::none().including(point());
  box = box.including(point());
  if (one_in(2)) return box;
  return {std::floor(box.left), std::floor(box.top), std::ceil(box.right), std::ceil(box.bottom)};
}

Path RandomItems::path() {
  Path path;
  for (int contour = below(2); contour >= 0; --contour) {
    path.move_to(point());
    for (int segment = 1 + below(4); segment >= 0; --segment) {
      const std::array<Point, 3> points{point(), point(), point()};
      if (one_in(2)) {
        path.line_to(points[0]);
      } else {
        path.cubic_to(points[0], points[1], points[2]);
      }
    }
    if (one_in(2)) path.close();
  }
  return path;
}

StrokeStyle RandomItems::stroke() {
  StrokeStyle style{between(0.5F, 12), static_cast<LineCap>(below(3)),
                    static_cast<LineJoin>(below(3)), between(1, 8)};
  if (one_in(4)) {
    style.dashes = {between(5, 30), between(5, 30)};
    style.dash_offset = between(0, 40);
  }
  return style;
}

GlyphRun RandomItems::glyphs() {
  while (alphabet_.size() < 4) {
    Path outline;
    outline.append(path(), Transform::scale(1 / picture_.width, -1 / picture_.height));
    alphabet_.push_back(std::make_shared<const Path>(outline));
  }
  GlyphRun run{one_in(8) ? 300.F : static_cast<float>(10 + 10 * below(3))};
  Point pen = point();
  for (int i = below(6); i >= 0; --i, pen.x += 14.3F)
    run.glyphs.push_back({alphabet_[below(4)], pen});
  return run;
}

Shape RandomItems::shape() {
  switch (below(5)) {
    case 0:
      return rect();
    case 1:
      return RoundedRect{rect(), {between(0, 30), between(0, 30), 0, between(0, 90)}};
    case 2:
      return Arc{rect(), between(-360, 360), between(-400, 400), static_cast<float>(below(3)) / 2,
                 between(-4, 8)};
    case 3:
      return PathShape{std::make_shared<const Path>(path()), static_cast<FillRule>(below(2))};
    default:
      return glyphs();
  }
}

Color RandomItems::color() {
  return {between(0, 1), between(0, 1), between(0, 1), one_in(3) ? between(0, 1) : 1};
}

Paint RandomItems::paint() {
  if (one_in(2)) return color();
  const Transform place = Transform::translate(point());
  const Transform turned = place * Transform::rotate(between(0, 360));
  if (one_in(3)) {
    Pixmap image{1 + below(40), 1 + below(40)};
    const std::uint32_t alpha = one_in(2) ? 0xff000000 : 0x80000000;
    for (std::uint32_t& pixel : image.pixels) pixel = alpha | (engine_() & 0x7f7f7f);
    const float zoom = between(0.2F, 6);
    return ImagePaint{std::make_shared<const Pixmap>(image),
                      one_in(3)
                          ? Transform{}
                          : (image.width % 2 == 0 ? place : turned) * Transform::scale(zoom, zoom),
                      static_cast<ImageEdge>(below(3)), one_in(2) ? 1 : between(0, 1)};
  }
  std::vector<ColorStop> stops;
  for (float at = between(0, 0.3F); at < 1; at += one_in(4) ? 0 : between(0, 0.6F))
    stops.push_back({at, color()});
  return Gradient{static_cast<GradientKind>(below(4)),
                  turned * Transform::scale(between(5, 300), 60),
                  std::make_shared<const std::vector<ColorStop>>(stops), one_in(2)};
}

Transform RandomItems::transform() {
  if (one_in(2)) return {};
  Transform result{between(0.6F, 1.4F), between(-0.2F, 0.2F), between(-0.2F, 0.2F),
                   between(0.6F, 1.4F), between(-20, 20),     between(-20, 20)};
  if (one_in(6)) result.px = between(-0.002F, 0.002F);
  return result;
}

Group RandomItems::group() {
  Group group{transform(), !one_in(10)};
  if (one_in(3)) group.clip = Clip{shape(), one_in(2)};
  if (one_in(4)) group.opacity = between(0, 1);
  if (one_in(4)) group.blend = static_cast<BlendMode>(below(18));
  group.isolated = one_in(6);
  if (one_in(6)) group.mask = one_in(2) ? MaskMode::Alpha : MaskMode::Luminance;
  if (one_in(10))
    group.shadows.push_back({color(), {between(-6, 6), between(-6, 6)}, between(0, 4), one_in(2)});
  if (one_in(12)) group.blur_sigma = between(0, 5);
  return group;
}

Item RandomItems::item() {
  if (one_in(4)) return group();
  if (one_in(25)) return BackdropBlur{shape(), between(0, 5)};
  return Draw{shape(), paint(), one_in(3) ? std::optional(stroke()) : std::nullopt};
}

Item RandomItems::varied(Item item) {
  if (auto* changed = std::get_if<Group>(&item)) {
    const Group other = group();
    const int property = below(7);
    if (property == 0) changed->transform = other.transform;
    if (property == 1) changed->visible = !changed->visible;
    if (property == 2) changed->clip = other.clip;
    if (property == 3) changed->opacity = other.opacity;
    if (property == 4) changed->blend = other.blend;
    if (property == 5) changed->mask = other.mask;
    if (property == 6) changed->shadows = other.shadows;
  } else if (auto* draw = std::get_if<Draw>(&item)) {
    if (one_in(4)) {
      draw->paint = paint();
    } else if (auto* arc = std::get_if<Arc>(&draw->shape)) {
      arc->sweep += between(-20, 20);
    } else if (auto* bar = std::get_if<RoundedRect>(&draw->shape)) {
      bar->rect.bottom += between(-10, 10);
    } else if (auto* run = std::get_if<GlyphRun>(&draw->shape)) {
      run->glyphs.back().outline = alphabet_[below(4)];
    } else if (draw->stroke) {
      draw->stroke->drawn_fraction = between(0, 1);
    } else {
      draw->shape = shape();
    }
  }
  return item;
}

Patch RandomList::change(int count) {
  Patch patch;
  for (; count > 0; --count) {
    const int action = random_.below(entries_.size() < 16 ? 3 : 16);
    ItemId id = pick(false);
    if (action < 2 || id == kRootItem) {
      for (id = kRootItem; entries_.contains(id);) id = ItemId{static_cast<std::uint32_t>(id) + 1};
      patch.emplace_back(SetItem{id, entries_[id].item = random_.item()});
      place(id, patch);
    } else if (action == 2) {
      place(id, patch);
    } else if (action == 3) {
      unlink(id);
      entries_.erase(id);
      patch.emplace_back(RemoveItem{id});
    } else {
      Item& item = entries_[id].item;
      item = action == 4 ? random_.item() : random_.varied(item);
      patch.emplace_back(SetItem{id, item});
    }
  }
  return patch;
}

Patch RandomList::whole() const {
  Patch patch;
  for (const auto& [id, entry] : entries_) patch.emplace_back(SetItem{id, entry.item});
  for (const auto& [id, entry] : entries_) patch.emplace_back(SetChildren{id, entry.children});
  return patch;
}

ItemId RandomList::pick(bool group_only) {
  for (;;) {
    const auto& [id, entry] =
        *std::next(entries_.begin(), random_.below(static_cast<int>(entries_.size())));
    if (!group_only || std::holds_alternative<Group>(entry.item)) return id;
  }
}

void RandomList::place(ItemId id, Patch& patch) {
  ItemId parent = pick(true);
  if (holds(id, parent) || !holds(kRootItem, parent)) parent = kRootItem;
  unlink(id);
  std::vector<ItemId>& children = entries_[parent].children;
  children.insert(children.begin() + random_.below(static_cast<int>(children.size()) + 1), id);
  patch.emplace_back(SetChildren{parent, children});
}

void RandomList::unlink(ItemId id) {
  for (auto& [parent, entry] : entries_) std::erase(entry.children, id);
}

bool RandomList::holds(ItemId ancestor, ItemId id) const {
  const std::vector<ItemId>& children = entries_.at(ancestor).children;
  return ancestor == id || std::any_of(children.begin(), children.end(),
                                       [&](ItemId child) { return holds(child, id); });
}

}  // namespace steadylight::test
