#include "app/loop/renderer_process.h"

#include <thread>

#include "app/loop/looper.h"
#include "app/record/chronicler.h"
#include "base/heap.h"
#include "base/log.h"

namespace steadylight::app {
namespace {

Result<> run_on_two_threads(ReducerLoop& reducer, Looper& looper, Exchange& exchange,
                            guard::RendererVitals& vitals, FrameOrder first) {
  std::thread reducer_thread([&] {
    const Result<> ran = reducer.run(std::move(first), vitals);
    if (ran) return;
    const std::scoped_lock lock(exchange.mutex);
    exchange.failure = ran.error();
    exchange.looper_bell.ring();
  });
  Result<> ran = looper.run(vitals.looper);
  exchange.tell_reducer([](Exchange& box) { box.stop = true; });
  reducer_thread.join();
  return ran;
}

class LoadedApp final : public guard::RendererTemplate {
 public:
  LoadedApp(const RendererRecipe& recipe, std::unique_ptr<Engine> engine)
      : recipe_(recipe), engine_(std::move(engine)) {
    engine_->be_witnessed_by(&chronicler_);
  }

  guard::PictureSize size() const override { return {engine_->width(), engine_->height()}; }

  Result<> rehearse(Instant now) override {
    SL_TRY_ASSIGN(const bool resumes, engine_->carry_on_in(recipe_.carryover));
    const std::size_t unbound = engine_->findings().unbound_count;
    if (unbound > 0 && !resumes) {
      log_warning("{}: {} unbound placeholder{} no data; `steadylight check` lists them",
                  recipe_.app.path, unbound, unbound == 1 ? " shows" : "s show");
    }
    return pass(size(), now);
  }

  Result<> warm_up(guard::PictureSize display, Instant now) override {
    if (display != size_) SL_TRY(pass(display, now));
    // More threads than one could not be forked.
    if (recipe_.settings.lockstep || recipe_.settings.threads > 1) return {};
    SL_TRY(create_renderer());
    renderer_->apply(first_.patch);
    renderer_->prepare();
    return {};
  }

  Result<> render(const guard::RendererPost& post) override {
    if (!post.is_first) {
      engine_->take_effects();  // The first renderer has carried them out.
      SL_TRY(engine_->carry_on_in(recipe_.carryover));
    }
    if (recipe_.lamp_board) engine_->report_lamps_to(*recipe_.lamp_board);
    if (!renderer_) SL_TRY(create_renderer());
    SL_TRY(renderer_->start_gpu(kind_for(post), &post.vitals.in_gpu_driver));
    if (recipe_.surfaces)
      engine_->surfaces().open_hub(recipe_.surfaces->sockets(), recipe_.settings.lockstep);
    engine_->decode_images_ahead();
    Result<> ran = run_loops(post);
    if (recipe_.surfaces) engine_.reset();  // Its hub has socket files to remove.
    return ran;
  }

 private:
  Result<> pass(guard::PictureSize size, Instant now) {
    size_ = size;
    engine_->fit(size.width, size.height);
    SL_TRY(engine_->pass(now, now, first_.patch));
    return {};
  }

  Result<> create_renderer() {
    const RendererSettings& settings = recipe_.settings;
    render::RendererSettings wanted{
        .kind = render::RendererKind::Cpu,
        .width = size_.width,
        .height = size_.height,
        .background = recipe_.app.design.background,
        .threads = settings.threads,
        .auto_accepts_software = settings.kind == render::RendererKind::Gles};
    if (settings.lockstep) wanted.gpu.patience = std::chrono::minutes(1);
    SL_TRY_ASSIGN(renderer_, render::Renderer::create(wanted));
    return {};
  }

  /// After a restart the picture cannot wait for the driver, so the CPU draws until it is up.
  render::RendererKind kind_for(const guard::RendererPost& post) const {
    using enum render::RendererKind;
    if (post.avoids_gpu || recipe_.settings.kind == Cpu) return Cpu;
    return post.is_first ? recipe_.settings.kind : Auto;
  }

  Result<> run_loops(const guard::RendererPost& post) {
    const auto exchange = std::make_shared<Exchange>();
    if (exchange->reducer_bell.fd() < 0 || exchange->looper_bell.fd() < 0)
      return fail_errno("eventfd");
    ReducerLoop reducer(*engine_, recipe_.definition, exchange, recipe_.settings);
    Looper& looper = looper_.emplace(post.link, *exchange, std::move(*renderer_),
                                     std::array{size_.width, size_.height}, post.stop_fd);
    return recipe_.settings.lockstep
               ? looper.run_in_lockstep(reducer, std::move(first_))
               : run_on_two_threads(reducer, looper, *exchange, post.vitals, std::move(first_));
  }

  const RendererRecipe& recipe_;
  Chronicler chronicler_{recipe_.evidence->journal, recipe_.table.plan().catalogue()};
  std::unique_ptr<Engine> engine_;
  /// What the engine was last fitted to.
  guard::PictureSize size_;
  /// The changes that no Renderer has seen.
  FrameOrder first_;
  std::optional<render::Renderer> renderer_;
  /// Here, so that the end of a run does not wait for it to be taken apart.
  std::optional<Looper> looper_;
};

}  // namespace

Result<std::unique_ptr<guard::RendererTemplate>> load_renderer(const RendererRecipe& recipe) {
  prefault_heap();
  SL_TRY_ASSIGN(auto engine, Engine::load(recipe.app, recipe.definition, recipe.table));
  return std::make_unique<LoadedApp>(recipe, std::move(engine));
}

}  // namespace steadylight::app
