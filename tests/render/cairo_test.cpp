#include <cairo.h>
#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "render/drawing.h"
#include "render/random_list.h"

namespace steadylight::render {
namespace {

using namespace displaylist;

constexpr int kSide = 160;
constexpr Color kWhite{1, 1, 1, 1};

Pixmap with_cairo(const std::function<void(cairo_t*)>& draw) {
  Pixmap picture(kSide, kSide);
  cairo_surface_t* surface =
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(picture.pixels.data()),
                                          CAIRO_FORMAT_ARGB32, kSide, kSide, kSide * 4);
  cairo_t* cairo = cairo_create(surface);
  cairo_set_tolerance(cairo, 0.01);
  cairo_set_source_rgb(cairo, 1, 1, 1);
  draw(cairo);
  cairo_destroy(cairo);
  cairo_surface_destroy(surface);
  return picture;
}

void trace(cairo_t* cairo, const Path& path) {
  const Point* p = path.points().data();
  for (const Path::Verb verb : path.verbs()) {
    if (verb == Path::Verb::Move) cairo_move_to(cairo, p->x, p->y);
    if (verb == Path::Verb::Line) cairo_line_to(cairo, p->x, p->y);
    if (verb == Path::Verb::Close) cairo_close_path(cairo);
    if (verb == Path::Verb::Cubic)
      cairo_curve_to(cairo, p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y);
    p += verb == Path::Verb::Cubic ? 3 : static_cast<int>(verb != Path::Verb::Close);
  }
}

struct Errors {
  double mean = 0;
  int worst = 0;
  int over_64 = 0;
};

Errors errors_between(const Pixmap& one, const Pixmap& other) {
  Errors errors;
  for (std::size_t i = 0; i < one.pixels.size(); ++i) {
    int error = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      error = std::max(error, std::abs(static_cast<int>(one.pixels[i] >> shift & 0xff) -
                                       static_cast<int>(other.pixels[i] >> shift & 0xff)));
    }
    errors.mean += error / static_cast<double>(one.pixels.size());
    errors.worst = std::max(errors.worst, error);
    errors.over_64 += error > 64 ? 1 : 0;
  }
  return errors;
}

Pixmap with_ours(const std::vector<Item>& items, const Group& group = {}) {
  return test::draw_patch(test::patch_of(items, group), {kSide, kSide});
}

// Pixels in which edges cross are estimates, so a few may differ by much.
TEST(AgainstCairo, RandomFills) {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    const auto path = std::make_shared<const Path>(test::RandomItems(seed, {kSide, kSide}).path());
    const bool even_odd = seed % 2 == 1;
    const Errors errors = errors_between(
        with_ours(
            {Draw{PathShape{path, even_odd ? FillRule::EvenOdd : FillRule::NonZero}, kWhite}}),
        with_cairo([&](cairo_t* cairo) {
          trace(cairo, *path);
          cairo_set_fill_rule(cairo, even_odd ? CAIRO_FILL_RULE_EVEN_ODD : CAIRO_FILL_RULE_WINDING);
          cairo_fill(cairo);
        }));
    EXPECT_LT(errors.mean, 0.8) << "seed " << seed;
    EXPECT_LT(errors.over_64, 100) << "seed " << seed;
  }
}

TEST(AgainstCairo, RandomStrokes) {
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    test::RandomItems random(seed, {kSide, kSide});
    const auto path = std::make_shared<const Path>(random.path());
    const StrokeStyle style = random.stroke();
    const Errors errors = errors_between(
        with_ours({Draw{PathShape{path}, kWhite, style}}), with_cairo([&](cairo_t* cairo) {
          trace(cairo, *path);
          cairo_set_line_width(cairo, style.width);
          cairo_set_line_cap(cairo, static_cast<cairo_line_cap_t>(style.cap));
          cairo_set_line_join(cairo, static_cast<cairo_line_join_t>(style.join));
          cairo_set_miter_limit(cairo, style.miter_limit);
          const std::vector<double> dashes(style.dashes.begin(), style.dashes.end());
          cairo_set_dash(cairo, dashes.data(), static_cast<int>(dashes.size()), style.dash_offset);
          cairo_stroke(cairo);
        }));
    EXPECT_LT(errors.mean, 1.5) << "seed " << seed;
    EXPECT_LT(errors.over_64, 150) << "seed " << seed;
  }
}

TEST(AgainstCairo, ArcsWithSquareEnds) {
  const Errors errors = errors_between(
      with_ours({Draw{Arc{{30, 30, 130, 130}, 135, 200, 1}, kWhite, StrokeStyle{40}}}),
      with_cairo([](cairo_t* cairo) {
        cairo_arc(cairo, 80, 80, 70, 135 * M_PI / 180, 335 * M_PI / 180);
        cairo_arc_negative(cairo, 80, 80, 30, 335 * M_PI / 180, 135 * M_PI / 180);
        cairo_fill(cairo);
      }));
  EXPECT_LT(errors.worst, 40);
}

TEST(AgainstCairo, RandomRings) {
  std::mt19937 random(1);
  const auto between = [&](float least, float most) {
    return std::uniform_real_distribution<float>(least, most)(random);
  };
  for (int i = 0; i < 300; ++i) {
    const float radius = between(4, 70);
    const float start = between(-400, 400);
    const float sweep = i % 10 == 0 ? 360 : between(-250, 250);
    const StrokeStyle style{between(1, radius / 2), static_cast<LineCap>(i % 3)};
    const Arc arc{Rect{80, 80, 80, 80}.grown(radius), start, sweep, 1};
    const Errors errors = errors_between(
        with_ours({Draw{arc, kWhite, style}}), with_cairo([&](cairo_t* cairo) {
          (sweep > 0 ? cairo_arc : cairo_arc_negative)(cairo, 80, 80, radius, start * M_PI / 180,
                                                       (start + sweep) * M_PI / 180);
          if (sweep == 360) cairo_close_path(cairo);
          cairo_set_line_width(cairo, style.width);
          cairo_set_line_cap(cairo, static_cast<cairo_line_cap_t>(style.cap));
          cairo_stroke(cairo);
        }));
    EXPECT_LT(errors.worst, 50) << "ring " << i;
  }
}

TEST(AgainstCairo, Gradients) {
  const std::vector<ColorStop> stops{
      {0.1F, {1, 0, 0, 1}}, {0.5F, {0, 1, 0, 0.2F}}, {0.9F, {0, 0, 1, 1}}};
  for (const GradientKind kind : {GradientKind::Linear, GradientKind::Radial}) {
    const Gradient gradient{kind,
                            {90, 20, -20, 90, 50, 60},
                            std::make_shared<const std::vector<ColorStop>>(stops),
                            false};
    const Errors errors = errors_between(
        with_ours({Draw{Rect{0, 0, kSide, kSide}, gradient}}), with_cairo([&](cairo_t* cairo) {
          cairo_pattern_t* pattern =
              kind == GradientKind::Linear
                  ? cairo_pattern_create_linear(50, 60, 140, 80)
                  : cairo_pattern_create_radial(50, 60, 0, 50, 60, std::hypot(90, 20));
          for (const auto& [at, c] : stops)
            cairo_pattern_add_color_stop_rgba(pattern, at, c.r, c.g, c.b, c.a);
          cairo_set_source(cairo, pattern);
          cairo_pattern_destroy(pattern);
          cairo_paint(cairo);
        }));
    EXPECT_LE(errors.worst, 2);
  }
}

TEST(AgainstCairo, BlendModes) {
  const std::vector<std::pair<BlendMode, cairo_operator_t>> modes{
      {BlendMode::Normal, CAIRO_OPERATOR_OVER},
      {BlendMode::Darken, CAIRO_OPERATOR_DARKEN},
      {BlendMode::Multiply, CAIRO_OPERATOR_MULTIPLY},
      {BlendMode::ColorBurn, CAIRO_OPERATOR_COLOR_BURN},
      {BlendMode::Lighten, CAIRO_OPERATOR_LIGHTEN},
      {BlendMode::Screen, CAIRO_OPERATOR_SCREEN},
      {BlendMode::ColorDodge, CAIRO_OPERATOR_COLOR_DODGE},
      {BlendMode::Overlay, CAIRO_OPERATOR_OVERLAY},
      {BlendMode::SoftLight, CAIRO_OPERATOR_SOFT_LIGHT},
      {BlendMode::HardLight, CAIRO_OPERATOR_HARD_LIGHT},
      {BlendMode::Difference, CAIRO_OPERATOR_DIFFERENCE},
      {BlendMode::Exclusion, CAIRO_OPERATOR_EXCLUSION},
      {BlendMode::Hue, CAIRO_OPERATOR_HSL_HUE},
      {BlendMode::Saturation, CAIRO_OPERATOR_HSL_SATURATION},
      {BlendMode::Color, CAIRO_OPERATOR_HSL_COLOR},
      {BlendMode::Luminosity, CAIRO_OPERATOR_HSL_LUMINOSITY}};
  test::RandomItems random(1, {kSide, kSide});
  for (const auto& mode : modes) {
    for (int i = 0; i < 10; ++i) {
      Color below = random.color();
      Color above = random.color();
      below.a = std::max(below.a, 0.6F);
      above.a = std::max(above.a, 0.6F);
      const Pixmap ours = test::draw_patch(
          test::patch_of({Draw{Rect{0, 0, kSide, kSide}, above}}, {.blend = mode.first}),
          {kSide, kSide, below});
      const Pixmap theirs = with_cairo([&](cairo_t* cairo) {
        cairo_set_source_rgba(cairo, below.r, below.g, below.b, below.a);
        cairo_paint(cairo);
        cairo_set_operator(cairo, mode.second);
        cairo_set_source_rgba(cairo, above.r, above.g, above.b, above.a);
        cairo_paint(cairo);
      });
      EXPECT_LE(errors_between(ours, theirs).worst, 5) << static_cast<int>(mode.first);
    }
  }
}

TEST(AgainstCairo, AClippedAndFadedGroup) {
  const Group group{.clip = Clip{Arc{{20, 20, 140, 140}}}, .opacity = 0.5F};
  const Errors errors = errors_between(with_ours({Draw{Rect{0, 0, 100, 100}, kWhite},
                                                  Draw{Rect{60, 60, 110, 110}, Color{1, 0, 0, 1}}},
                                                 group),
                                       with_cairo([](cairo_t* cairo) {
                                         cairo_push_group(cairo);
                                         cairo_rectangle(cairo, 0, 0, 100, 100);
                                         cairo_fill(cairo);
                                         cairo_set_source_rgb(cairo, 1, 0, 0);
                                         cairo_rectangle(cairo, 60, 60, 50, 50);
                                         cairo_fill(cairo);
                                         cairo_pop_group_to_source(cairo);
                                         cairo_arc(cairo, 80, 80, 60, 0, 2 * M_PI);
                                         cairo_clip(cairo);
                                         cairo_paint_with_alpha(cairo, 0.5);
                                       }));
  EXPECT_LT(errors.worst, 20);
}

}  // namespace
}  // namespace steadylight::render
