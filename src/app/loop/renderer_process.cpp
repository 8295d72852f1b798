#include "app/loop/renderer_process.h"

#include <thread>

#include "app/loop/looper.h"
#include "app/surfaces/keeper.h"
#include "base/log.h"

namespace steadylight::app {
namespace {

Result<> run_on_two_threads(ReducerLoop& reducer, Looper& looper, Exchange& exchange,
                            FrameOrder first) {
  std::thread reducer_thread([&] {
    const Result<> ran = reducer.run(std::move(first));
    if (ran) return;
    const std::scoped_lock lock(exchange.mutex);
    exchange.failure = ran.error();
    exchange.looper_bell.ring();
  });
  Result<> ran = looper.run();
  exchange.tell_reducer([](Exchange& box) { box.stop = true; });
  reducer_thread.join();
  return ran;
}

}  // namespace

Result<> run_renderer(const AppSpec& app, const Definition& definition,
                      const signals::SignalTable& table, const RendererSettings& settings,
                      const guard::LinkToSupervisor& link, int stop_fd) {
  // It outlives the engine, which may still be talking to its buffer service.
  std::optional<ProducerKeeper> producers;
  if (!app.surfaces.empty()) {
    SL_TRY_ASSIGN(ProducerKeeper keeper, ProducerKeeper::start(app));
    producers.emplace(std::move(keeper));
  }
  SL_TRY_ASSIGN(auto engine, Engine::load(app, definition, table));
  if (const std::size_t count = engine->findings().unbound_count; count > 0) {
    log_warning("{}: {} unbound placeholder{} no data; `steadylight check` lists them", app.path,
                count, count == 1 ? " shows" : "s show");
  }
  if (producers) engine->surfaces().open_hub(producers->sockets(), settings.lockstep);
  const auto exchange = std::make_shared<Exchange>();
  if (exchange->reducer_bell.fd() < 0 || exchange->looper_bell.fd() < 0)
    return fail_errno("eventfd");
  ReducerLoop reducer(*engine, definition, exchange, settings);

  // The first pass can still fail, so it comes before this renderer is given the display.
  FrameOrder first;
  const Instant now = settings.lockstep ? Instant() : monotonic_now();
  SL_TRY(reducer.make_frame(engine->width(), engine->height(), {0, now, now}, first));
  SL_TRY_ASSIGN(render::Renderer renderer,
                render::Renderer::create({settings.kind, engine->width(), engine->height(),
                                          app.design.background, settings.threads}));
  SL_TRY(link.send(guard::Ready{engine->width(), engine->height()}));

  Looper looper(link, *exchange, std::move(renderer), {engine->width(), engine->height()}, stop_fd);
  return settings.lockstep ? looper.run_in_lockstep(reducer, std::move(first))
                           : run_on_two_threads(reducer, looper, *exchange, std::move(first));
}

}  // namespace steadylight::app
