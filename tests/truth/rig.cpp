#include "truth/rig.h"

#include "app/engine.h"
#include "app/loop/workload.h"
#include "app/prepare/lamp_rules.h"
#include "app/spec/signals_spec.h"
#include "present/chain/blit.h"
#include "render/renderer.h"
#include "signals/reader.h"

namespace steadylight::test {
namespace {

std::string comma_list(const std::vector<std::string>& items) {
  std::string list;
  for (const std::string& item : items) list += (list.empty() ? "" : ",") + item;
  return list;
}

std::string layer_with_id(const std::string& id, const std::string& type, const std::string& name,
                          PixelRect box, const std::string& more,
                          const std::vector<std::string>& children) {
  return fmt::format(
      R"({{"id":"{}","name":"{}","type":"{}","relativeTransform":[[1,0,{}],[0,1,{}]],)"
      R"("size":{{"x":{},"y":{}}},"children":[{}]{}}})",
      id, name, type, box.left, box.top, box.width(), box.height(), comma_list(children), more);
}

constexpr PixelRect kSmallRoot{0, 0, 240, 120};

PixelView view_as(Pixmap& picture, PixelLayout layout) {
  PixelView view = picture.view();
  view.layout = layout;
  return view;
}

}  // namespace

std::string figma_fill(std::uint32_t rgb, double alpha) {
  return fmt::format(R"(,"fills":[{{"type":"SOLID","color":{{"r":{},"g":{},"b":{},"a":{}}}}}])",
                     (rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0,
                     alpha);
}

std::string figma_layer(const std::string& type, const std::string& name, PixelRect box,
                        const std::string& more, const std::vector<std::string>& children) {
  static int count = 0;
  return layer_with_id(fmt::format("1:{}", ++count), type, name, box, more, children);
}

std::string figma_ring(const std::string& name, PixelRect box, std::uint32_t rgb,
                       const std::string& more) {
  return figma_layer(
      "ELLIPSE", name, box,
      figma_fill(rgb) + more +
          R"(,"arcData":{"startingAngle":0,"endingAngle":6.2832,"innerRadius":0.6})");
}

FigmaPages::FigmaPages(const std::vector<std::vector<std::string>>& pages) {
  std::vector<std::string> variants;
  std::vector<std::string> entries;
  for (std::size_t page = 0; page < pages.size(); ++page) {
    const std::string id = fmt::format("2:{}", page + 1);
    const std::string name = fmt::format("page={}", page);
    variants.push_back(layer_with_id(id, "COMPONENT", name, kSmallRoot, "", pages[page]));
    entries.push_back(fmt::format(R"("{}":{{"name":"{}","componentSetId":"2:0"}})", id, name));
  }
  set = layer_with_id("2:0", "COMPONENT_SET", "pages", kSmallRoot, "", variants);
  instance = figma_layer("INSTANCE", "#page", kSmallRoot, R"(,"componentId":"2:1")", pages[0]);
  index = fmt::format(R"(,"componentSets":{{"2:0":{{"name":"pages"}}}},"components":{{{}}})",
                      comma_list(entries));
}

SmallApp::SmallApp(const std::vector<std::string>& layers, const std::string& toml,
                   const FigmaPages* pages, const std::vector<std::string>& components) {
  std::vector<std::string> frames = components;
  frames.push_back(figma_layer("FRAME", "root", kSmallRoot, figma_fill(0x101820), layers));
  if (pages) frames.push_back(pages->set);
  folder_.write(
      "design.json",
      fmt::format(R"({{"name":"small","document":{{"id":"0:0","type":"DOCUMENT","children":[)"
                  R"({{"id":"0:1","name":"Page","type":"CANVAS","children":[{}]}}]}}{}}})",
                  comma_list(frames), pages ? pages->index : ""));
  path_ = folder_.write("app.toml",
                        "[design]\nfile = 'design.json'\nroot = 'root'\n"
                        "fonts = '/usr/share/fonts/opentype/inter'\n" +
                            toml + "\n[signals.A]\n[signals.B]\n[signals.C]\n");
}

std::string warning_when(const std::string& node, const std::string& condition,
                         const std::string& more) {
  return fmt::format("[[bind]]\nnode = \"{}\"\nvisible = \"{}\"\ntelltale = 'warning'\n{}\n", node,
                     condition, more);
}

struct WatchedApp::State {
  WatchOptions options;
  app::AppSpec app;
  signals::SignalTable table;
  signals::SignalReader reader;
  guard::LampBoard board;
  std::unique_ptr<app::Engine> engine;
  std::optional<render::Renderer> renderer;
  std::optional<guard::TelltaleMonitor> monitor;
  std::optional<signals::SignalView> view;
  Pixmap drawn;
  Pixmap tampered;
  Pixmap turned;
  std::optional<guard::ShownFrame> shown;
  displaylist::Patch patch;
  int age = 0;
  bool has_frame = false;
  std::int64_t refresh = 0;

  Instant time() const { return Instant(present::Rate().span(refresh)); }

  void draw() {
    must(engine->pass(time(), time(), patch));
    renderer->apply(patch);
    if (!renderer->prepare() && age != 0) return;
    must(renderer->draw(view_as(drawn, options.layout), std::exchange(age, 1)));
    has_frame = true;
  }

  void flip(const std::function<void(Pixmap&)>& spoil) {
    Pixmap* picture = &drawn;
    if (spoil) spoil(*(picture = &(tampered = drawn)));
    if (options.rotation != present::Rotation::None) {
      const bool swaps = present::swaps_sides(options.rotation);
      turned = Pixmap(swaps ? drawn.height : drawn.width, swaps ? drawn.width : drawn.height);
      present::blit(view_as(*picture, options.layout), options.rotation,
                    view_as(turned, options.layout), {0, 0, turned.width, turned.height});
      picture = &turned;
    }
    shown = {view_as(*picture, options.layout), options.rotation, time()};
    monitor->show(*shown);
  }
};

WatchedApp::WatchedApp(const std::string& toml_path, WatchOptions options) {
  app::AppSpec app = must(app::read_app(toml_path));
  if (!options.replay) {
    app.signals = app::signals_set_by_app(must(signals::SignalPlan::load(app.signals)).catalogue());
  }
  const auto table = must(app::make_table(app, signals::Timing::Virtual, {}));
  state_ = std::make_unique<State>(State{std::move(options), app, table,
                                         must(signals::SignalReader::open(table, {})),
                                         must(guard::LampBoard::create())});
  restart_renderer();
  restart_monitor();
}

WatchedApp::~WatchedApp() = default;

void WatchedApp::restart_renderer() {
  State& state = *state_;
  state.engine = must(app::Engine::load(state.app, state.options.definition, state.table));
  const auto [width, height] = state.options.size[0] > 0
                                   ? state.options.size
                                   : std::array{state.engine->width(), state.engine->height()};
  state.engine->fit(width, height);
  state.engine->report_lamps_to(state.board);
  state.renderer.reset();
  state.renderer = must(render::Renderer::create(
      {state.options.renderer, width, height, state.app.design.background}));
  if (state.drawn.pixels.empty()) state.drawn = Pixmap(width, height);
  state.age = 0;
}

void WatchedApp::restart_monitor() {
  State& state = *state_;
  state.monitor = must(guard::TelltaleMonitor::create(
      app::lamp_rules_of(state.app, state.options.definition, 0), catalogue(), state.board,
      state.app.patience.value_or(guard::default_patience(present::Rate().span(1)))));
  state.view = must(
      signals::SignalView::open(state.table, signals::Viewer::Monitor, state.monitor->inputs()));
  if (state.shown) state.monitor->show(*state.shown);
}

void WatchedApp::set(std::string_view signal, std::optional<double> value) {
  state_->table.set(must(catalogue().require(signal)),
                    value ? signals::Value::of(*value) : signals::Value(), now());
}

void WatchedApp::wake_monitor() {
  const auto changed = state_->view->update(now());
  verdict = state_->monitor->check(state_->view->values(), changed, now());
}

std::string WatchedApp::run(double seconds) {
  State& state = *state_;
  verdict.reset();
  for (auto left = std::max<std::int64_t>(present::Rate().ticks(from_seconds(seconds)), 1);
       left > 0 && !verdict; --left) {
    ++state.refresh;
    state.reader.step(now());
    if (!hung && state.refresh % refreshes_per_frame == 0) state.draw();
    const bool is_done = (state.refresh + 1) % refreshes_per_frame == 0;
    if (is_done && (std::exchange(state.has_frame, false) || tamper)) state.flip(tamper);
    wake_monitor();
  }
  return verdict ? verdict->message : "";
}

Instant WatchedApp::now() const {
  return state_->time();
}

const signals::Catalogue& WatchedApp::catalogue() const {
  return state_->table.plan().catalogue();
}

const guard::LampBoard& WatchedApp::board() const {
  return state_->board;
}

int WatchedApp::watched_lamps() const {
  int count = 0;
  for (std::size_t slot = 0; slot < board().slots(); ++slot) {
    count += board().view(slot, board().posts(slot) - 1)->stencil.empty() ? 0 : 1;
  }
  return count;
}

const Pixmap& WatchedApp::picture() const {
  return state_->drawn;
}

void fill_pixels(Pixmap& picture, const PixelRect& box, std::uint32_t pixel) {
  for (int y = box.top; y < box.bottom; ++y)
    std::fill_n(&picture.at(box.left, y), box.width(), pixel);
}

void copy_pixels(const Pixmap& from, const PixelRect& box, Pixmap& to) {
  for (int y = box.top; y < box.bottom; ++y) {
    for (int x = box.left; x < box.right; ++x) to.at(x, y) = from.at(x, y);
  }
}

}  // namespace steadylight::test
