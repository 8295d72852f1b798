#include "guard/crew/template_process.h"

#include <unistd.h>

#include <list>

#include "base/mapped_code.h"

namespace steadylight::guard {
namespace {

class TemplateProcess {
 public:
  TemplateProcess(RendererTemplate& loaded, std::size_t display, OwnedFd socket,
                  RendererVitals& vitals, const CrewContext& context)
      : loaded_(loaded),
        role_(numbered_role("renderer", display)),
        link_(std::move(socket)),
        vitals_(vitals),
        context_(context) {}

  Result<> run() {
    SL_TRY(link_.send(TemplateLoaded{loaded_.size()}));
    SL_TRY(loaded_.rehearse(context_.now()));
    SL_TRY(link_.send(TemplateReady{}));
    while (!done_) {
      PollSet polls;
      for (const int fd : {context_.stop.fd(), context_.child_news.fd(), link_.fd()}) polls.add(fd);
      SL_TRY(polls.wait());
      if (polls.is_readable(context_.stop.fd())) break;
      if (polls.is_readable(context_.child_news.fd())) SL_TRY(reap());
      if (polls.is_readable(link_.fd())) SL_TRY(take_order());
    }
    return {};
  }

 private:
  struct Renderer {
    std::int64_t serial = 0;
    Child process;
  };

  Result<> take_order() {
    ToTemplate order;
    SL_TRY_ASSIGN(Received received, link_.receive(order));
    done_ = received.state == Transfer::Closed;
    if (received.state != Transfer::Done) return {};
    for (Renderer& renderer : renderers_) renderer.process.kill_as_hung();
    const auto* start = std::get_if<StartRenderer>(&order);
    return start != nullptr ? start_renderer(*start, std::move(received.fds.at(0))) : Result<>();
  }

  Result<> start_renderer(const StartRenderer& order, OwnedFd socket) {
    const LinkToSupervisor link(std::move(socket));
    const RendererPost post{link, vitals_, context_.stop.fd(), !std::exchange(is_warm_, true),
                            order.avoids_gpu};
    if (post.is_first) SL_TRY(loaded_.warm_up(order.size, context_.now()));
    if (context_.lockstep()) {
      done_ = true;
      SL_TRY(link_.send(RendererStarted{order.serial, getpid()}));
      return loaded_.render(post);
    }
    SL_TRY_ASSIGN(Child child, Child::start(role_, [&] { return loaded_.render(post); }));
    SL_TRY(link_.send(RendererStarted{order.serial, child.pid()}));
    renderers_.push_back({order.serial, std::move(child)});
    if (post.is_first) unmap_loading_code();
    return {};
  }

  Result<> reap() {
    context_.child_news.drain();
    for (auto renderer = renderers_.begin(); renderer != renderers_.end();) {
      const std::optional<Fate> fate = renderer->process.reap();
      if (!fate) {
        ++renderer;
        continue;
      }
      RendererEnded ended{renderer->serial, fate->kind};
      fate->text.copy(ended.text.data(), ended.text.size() - 1);
      renderer = renderers_.erase(renderer);
      SL_TRY(link_.send(ended));
    }
    return {};
  }

  RendererTemplate& loaded_;
  std::string role_;
  Link<FromTemplate, ToTemplate> link_;
  RendererVitals& vitals_;
  const CrewContext& context_;
  /// All but the last were killed, and may be stuck in a driver.
  std::list<Renderer> renderers_;
  bool is_warm_ = false;
  bool done_ = false;
};

}  // namespace

Result<> run_template(const Workload& workload, std::size_t display, OwnedFd socket,
                      RendererVitals& vitals, const CrewContext& context) {
  SL_TRY_ASSIGN(std::unique_ptr<RendererTemplate> loaded, workload.load(display));
  // It goes with the process. Taking it apart first would only delay the end of a run.
  RendererTemplate& kept = *loaded.release();
  return TemplateProcess(kept, display, std::move(socket), vitals, context).run();
}

}  // namespace steadylight::guard
