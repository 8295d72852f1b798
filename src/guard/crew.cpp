#include "guard/crew.h"

#include "guard/status_board.h"

namespace steadylight::guard {

Result<std::unique_ptr<Crew>> Crew::hire(const Workload& workload,
                                         const signals::ReaderOptions& options, Instant now,
                                         int stop_fd) {
  SL_TRY_ASSIGN(Panels panels, Panels::compile(workload.panels, workload.table));
  auto crew = std::make_unique<Crew>(Crew{workload.table, std::move(panels)});
  SL_TRY_ASSIGN(auto sources, signals::SignalReader::open(crew->table, options));
  crew->sources.emplace(std::move(sources)).step(now);
  for (std::size_t display = 0; display < workload.panels.size(); ++display) {
    SL_TRY_ASSIGN(auto sockets, make_packet_pair());
    const LinkToSupervisor far_end(std::move(sockets.second));
    const auto body = [&] { return workload.renderer(display, far_end, stop_fd); };
    SL_TRY_ASSIGN(Child process, Child::start(name_of(renderer_role(display)), body));
    crew->renderers.push_back({LinkToRenderer(std::move(sockets.first)), std::move(process)});
  }
  return crew;
}

Crew::Renderer* Crew::loading() {
  for (Renderer& renderer : renderers) {
    if (!renderer.ready) return &renderer;
  }
  return nullptr;
}

}  // namespace steadylight::guard
