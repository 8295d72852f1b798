// The Cairo yardstick for scene/scene.json. scene/README.md gives the format and the modes.
#include <cairo-ft.h>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>
using nlohmann::json;
using std::string;
using std::vector;
using Nums = vector<double>;
constexpr double kRad = M_PI / 180;
constexpr std::chrono::nanoseconds kRefresh(1'000'000'000 / 60);

struct Box {
  double x0 = 1e9, y0 = 1e9, x1 = -1e9, y1 = -1e9;
  void add(double x, double y, double pad = 0) {  // grows to whole pixels
    x0 = std::min(x0, std::floor(x - pad)), x1 = std::max(x1, std::ceil(x + pad));
    y0 = std::min(y0, std::floor(y - pad)), y1 = std::max(y1, std::ceil(y + pad));
  }
  void add(const Box& b) { add(b.x0, b.y0), add(b.x1, b.y1); }
  bool hits(const Box& b) const { return x0 < b.x1 && b.x0 < x1 && y0 < b.y1 && b.y0 < y1; }
};
struct Item {
  string op, motion, text, font, shown;  // shown: the text in this frame
  string verbs;                          // M, L, C, Z; their coordinates are in pts
  Nums pts, at, box;
  json paint;
  bool round;
  double stroke, size, align, radius, start, opacity;
  int decimals;
  double base = 0, amp = 0, period = 1, phase = 0, rate = 0, v = 0;  // v: value in this frame

  Item(const json& j, const json& signals)
      : op(j.at("op")),
        motion(j.value("motion", "")),
        text(j.value("text", "")),
        font(j.value("font", "")),
        shown(text),
        at(j.value("at", Nums{0, 0})),
        box(j.value("box", Nums{0, 0, 0, 0})),
        paint(j.value("paint", json())),
        round(j.value("cap", "") == "round"),
        stroke(j.value("stroke", 0.)),
        size(j.value("size", 0.)),
        align(j.value("align", 0.)),
        radius(j.value("radius", 0.)),
        start(j.value("start", 0.)),
        opacity(j.value("opacity", 1.)),
        decimals(j.value("decimals", 0)) {
    std::istringstream d(j.value("d", ""));
    for (string t; d >> t;)
      std::isalpha(t[0]) ? verbs.push_back(t[0]) : pts.push_back(std::stod(t));
    if (motion.empty()) return;
    const json& s = signals.at(j.at("value").at(0).get<string>());
    const double k = j["value"].at(1), b = j["value"].at(2);
    base = k * s.value("base", 0.) + b, amp = k * s.value("amp", 0.),
    rate = k * s.value("rate", 0.);
    period = s.at("period"), phase = s.at("phase");
  }
  // Bounds of what differs between values a and b of a moving item.
  Box between(double a, double b) const {
    Box r;
    if (motion == "sweep") {
      const int n = 1 + int(std::abs(b - a) / 4);
      for (int i = 0; i <= n; i++) {
        const double t = (start + a + (b - a) * i / n) * kRad;
        r.add(at[0] + radius * std::cos(t), at[1] + radius * std::sin(t), stroke / 2 + 1);
      }
    } else if (motion == "width") {
      r.add(box[0] + std::min(a, b) - box[3] / 2 - 1, box[1]);
      r.add(box[0] + std::max(a, b), box[1] + box[3]);
    } else if (motion == "text") {
      r.add(box[0], box[1]), r.add(box[0] + box[2], box[1] + box[3]);
    } else {
      for (double deg : {a, b}) {
        const double t = motion == "rotate" ? deg * kRad : 0, c = std::cos(t), s = std::sin(t);
        for (size_t i = 0; i < pts.size(); i += 2) {
          const double x = pts[i] - at[0], y = pts[i + 1] - at[1];
          r.add(at[0] + x * c - y * s, at[1] + x * s + y * c, 1);
        }
      }
    }
    return r;
  }
  bool touches(const Box& r) const {
    if (motion != "sweep") return between(motion == "width" ? 0 : v, v).hits(r);
    const double x = std::max(at[0] - r.x0, r.x1 - at[0]), y = std::max(at[1] - r.y0, r.y1 - at[1]);
    const double nx = std::clamp(at[0], r.x0, r.x1) - at[0],
                 ny = std::clamp(at[1], r.y0, r.y1) - at[1];
    return std::hypot(x, y) > radius - stroke / 2 - 1 &&
           std::hypot(nx, ny) < radius + stroke / 2 + 1;
  }
  // Moves to frame f and, if asked, merges what changed into a list of disjoint boxes.
  void advance(int f, vector<Box>* dirty) {
    const double old = v;
    v = base + rate * f + amp * std::sin(2 * M_PI * f / period + phase);
    if (motion == "blink") v = v > 0;
    bool changed = v != old;
    if (motion == "text") {
      char number[32];
      std::snprintf(number, sizeof number, "%.*f", decimals, v);
      const string next = string(text).replace(text.find("{}"), 2, number);
      changed = next != shown, shown = next;
    }
    if (!dirty || !changed) return;
    Box r = between(old, v);
    for (size_t i = 0; i < dirty->size();)
      if ((*dirty)[i].hits(r))
        r.add((*dirty)[i]), dirty->erase(dirty->begin() + i), i = 0;
      else
        i++;
    dirty->push_back(r);
  }
};
inline Nums rgba(const string& hex) {
  const unsigned long c = std::stoul((hex + "ff").substr(1, 8), nullptr, 16);
  return {(c >> 24) / 255., (c >> 16 & 255) / 255., (c >> 8 & 255) / 255., (c & 255) / 255.};
}
inline string font_path(const string& file) {
  const char* dir = std::getenv("FONT_DIR");
  return string(dir ? dir : "/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF") + "/" + file;
}
inline double cpu_micros() {
  timespec t;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
  return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}
inline void report(Nums us) {
  std::sort(us.begin(), us.end());
  std::printf("median_us %.1f p99_us %.1f\n", us[us.size() / 2], us[us.size() * 99 / 100]);
}

// Everything below is Cairo.
static cairo_pattern_t* make_paint(const json& p) {
  if (p.is_null()) return nullptr;
  if (p.is_string()) {
    const Nums c = rgba(p);
    return cairo_pattern_create_rgba(c[0], c[1], c[2], c[3]);
  }
  const bool linear = p.contains("linear");
  const Nums g = p.at(linear ? "linear" : "radial");
  auto* out = linear ? cairo_pattern_create_linear(g[0], g[1], g[2], g[3])
                     : cairo_pattern_create_radial(g[0], g[1], 0, g[0], g[1], g[2]);
  for (const json& stop : p.at("stops")) {
    const Nums c = rgba(stop[1]);
    cairo_pattern_add_color_stop_rgba(out, stop[0], c[0], c[1], c[2], c[3]);
  }
  return out;
}
static void draw(cairo_t* cr, const Item& it, cairo_pattern_t* paint, cairo_font_face_t* font) {
  static Nums open;  // opacity of each open group; -1 for a clip
  if (it.motion == "blink" && !it.v) return;
  if (it.op == "end") {
    if (open.back() >= 0) cairo_pop_group_to_source(cr), cairo_paint_with_alpha(cr, open.back());
    return open.pop_back(), cairo_restore(cr);
  }
  const Nums &b = it.box, &at = it.at;
  if (it.op == "group") {
    cairo_save(cr), cairo_rectangle(cr, b[0] - 1, b[1] - 1, b[2] + 2, b[3] + 2), cairo_clip(cr);
    return open.push_back(it.opacity), cairo_push_group(cr);
  }
  if (paint) cairo_set_source(cr, paint);
  if (it.op == "text") {
    cairo_text_extents_t e{};
    cairo_set_font_face(cr, font), cairo_set_font_size(cr, it.size);
    if (it.align) cairo_text_extents(cr, it.shown.c_str(), &e);
    cairo_move_to(cr, at[0] - it.align * e.x_advance, at[1]);
    return cairo_show_text(cr, it.shown.c_str()), cairo_new_path(cr);
  }
  if (it.motion == "rotate") {
    cairo_save(cr), cairo_translate(cr, at[0], at[1]);
    cairo_rotate(cr, it.v * kRad), cairo_translate(cr, -at[0], -at[1]);
  }
  const double* p = it.pts.data();
  for (char verb : it.verbs) {
    if (verb == 'M') cairo_move_to(cr, p[0], p[1]), p += 2;
    if (verb == 'L') cairo_line_to(cr, p[0], p[1]), p += 2;
    if (verb == 'C') cairo_curve_to(cr, p[0], p[1], p[2], p[3], p[4], p[5]), p += 6;
    if (verb == 'Z') cairo_close_path(cr);
  }
  if (it.motion == "rotate") cairo_restore(cr);
  if (it.op == "arc")
    cairo_arc(cr, at[0], at[1], it.radius, it.start * kRad, (it.start + it.v) * kRad);
  if (it.op == "bar") {
    const double r = b[3] / 2;
    cairo_arc(cr, b[0] + r, b[1] + r, r, M_PI / 2, 3 * M_PI / 2);
    cairo_arc(cr, b[0] + it.v - r, b[1] + r, r, -M_PI / 2, M_PI / 2);
  }
  if (it.op == "clip") return open.push_back(-1), cairo_save(cr), cairo_clip(cr);
  if (!it.stroke) return cairo_fill(cr);
  cairo_set_line_cap(cr, it.round ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_BUTT);
  cairo_set_line_width(cr, it.stroke), cairo_stroke(cr);
}

int main(int argc, char** argv) try {
  const string mode = argc > 2 ? argv[2] : "";
  if (mode != "drive" && mode != "drive-cached" && mode != "drive-paced" && mode != "full")
    throw std::runtime_error(
        "usage: cairo_baseline scene.json drive|drive-cached|drive-paced|full [frames] [out.png]");
  std::ifstream input(argv[1]);
  if (!input) throw std::runtime_error(string("cannot read ") + argv[1]);
  const json scene = json::parse(input);
  const int w = scene.at("width"), h = scene.at("height");
  const int frames = std::max(1, argc > 3 ? std::stoi(argv[3]) : scene.at("frames").get<int>());
  const double zoom = mode == "full" ? scene.at("zoom_per_frame").get<double>() : 0;
  FT_Library ft;
  FT_Init_FreeType(&ft);
  std::map<string, cairo_font_face_t*> faces;
  for (const auto& [name, file] : scene.at("fonts").items()) {
    FT_Face face;
    if (FT_New_Face(ft, font_path(file).c_str(), 0, &face))
      throw std::runtime_error("no font " + font_path(file));
    faces[name] = cairo_ft_font_face_create_for_ft_face(face, FT_LOAD_NO_HINTING);
  }
  vector<Item> items;
  vector<cairo_pattern_t*> paints;
  for (const json& j : scene.at("items"))
    items.emplace_back(j, scene.at("signals")), paints.push_back(make_paint(items.back().paint));
  size_t live = 0;  // moving items come last, from this index on
  while (live < items.size() && items[live].motion.empty()) live++;

  cairo_surface_t *screen = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, w, h), *layer = nullptr;
  cairo_t* cr = cairo_create(screen);
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_set_font_options(cr, options), cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  auto draw_item = [&](size_t i) { draw(cr, items[i], paints[i], faces[items[i].font]); };

  Nums us;
  vector<Box> dirty;
  const auto start = std::chrono::steady_clock::now();
  for (int f = 0; f < frames; f++) {
    if (mode == "drive-paced") std::this_thread::sleep_until(start + f * kRefresh);
    const double t0 = cpu_micros(), s = 1 + zoom * (f + 1);
    dirty.clear();
    for (size_t i = live; i < items.size(); i++) items[i].advance(f, layer ? &dirty : nullptr);
    if (!layer) {
      const cairo_matrix_t m{s, 0, 0, s, w * (1 - s) / 2, h * (1 - s) / 2};
      cairo_set_matrix(cr, &m);
      for (size_t i = 0; i < live; i++) draw_item(i);
      if (mode == "drive-cached" || mode == "drive-paced") {
        cairo_t* copy = cairo_create(layer = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, w, h));
        cairo_set_source_surface(copy, screen, 0, 0), cairo_paint(copy), cairo_destroy(copy);
      }
      for (size_t i = live; i < items.size(); i++) draw_item(i);
    }
    for (const Box& r : dirty) {
      cairo_save(cr), cairo_rectangle(cr, r.x0, r.y0, r.x1 - r.x0, r.y1 - r.y0), cairo_clip(cr);
      cairo_set_operator(cr, CAIRO_OPERATOR_SOURCE), cairo_set_source_surface(cr, layer, 0, 0);
      cairo_paint(cr), cairo_set_operator(cr, CAIRO_OPERATOR_OVER);
      for (size_t i = live; i < items.size(); i++)
        if (items[i].touches(r)) draw_item(i);
      cairo_restore(cr);
    }
    cairo_surface_flush(screen);
    us.push_back(cpu_micros() - t0);
  }
  if (cairo_status(cr)) throw std::runtime_error(cairo_status_to_string(cairo_status(cr)));
  if (argc > 4 && cairo_surface_write_to_png(screen, argv[4]))
    throw std::runtime_error("cannot write the PNG");
  report(us);
} catch (const std::exception& e) {
  std::fprintf(stderr, "%s\n", e.what());
  return 1;
}
