#include "guard/crew/crew.h"

#include <algorithm>
#include <map>

#include "guard/process/shared_memory.h"

namespace steadylight::guard {

Result<std::unique_ptr<Crew>> Crew::hire(CrewContext& context, Workload workload,
                                         signals::ReaderOptions options) {
  SL_TRY_ASSIGN(Panels panels, Panels::compile(workload.panels, workload.table));
  auto crew = std::make_unique<Crew>(context, std::move(workload), std::move(panels));
  const signals::SignalTable& table = crew->workload_.table;
  options.status = [&] { return context.board.json(table, context.now()); };
  options.on_progress = [&pulse = crew->reader_pulse_](Instant now, Instant next) {
    pulse->beat(now, next);
  };
  SL_TRY_ASSIGN(auto sources, signals::SignalReader::open(table, options));
  crew->sources_.emplace(std::move(sources)).step(context.now());
  crew->reader_options_ = std::move(options);
  if (!crew->workload_.stand_ins.empty()) return crew;
  for (std::size_t display = 0; display < crew->workload_.panels.size(); ++display) {
    SL_TRY_ASSIGN(auto keeper, RendererKeeper::start(context, crew->workload_, display));
    crew->keepers_.push_back(std::move(keeper));
  }
  return crew;
}

std::optional<std::vector<PictureSize>> Crew::sizes() const {
  std::vector<PictureSize> all;
  all.reserve(workload_.stand_ins.size() + keepers_.size());
  for (const StandInDisplay& display : workload_.stand_ins) all.push_back(display.size);
  for (const auto& keeper : keepers_) {
    if (!keeper->size()) return std::nullopt;
    all.push_back(*keeper->size());
  }
  return all;
}

bool Crew::has_loaded() const {
  return std::ranges::all_of(keepers_, &RendererKeeper::has_loaded);
}

std::optional<Error> Crew::refusal() const {
  for (const auto& keeper : keepers_) {
    if (keeper->refusal()) return keeper->refusal();
  }
  return std::nullopt;
}

Result<> Crew::read_signals() {
  if (sources_) return sources_->run(context_.stop.fd());
  SL_TRY_ASSIGN(auto sources, signals::SignalReader::open(workload_.table, reader_options_));
  return sources.run(context_.stop.fd());
}

Result<> Crew::go_on_duty() {
  if (!workload_.stand_ins.empty())
    context_.board.note_fault(workload_.stands_in_because, context_.now());
  std::map<std::string, std::size_t> counts;
  for (Service service : workload_.services) {
    service.role = numbered_role(service.role, counts[service.role]++);
    services_.emplace_back(context_, std::move(service));
  }
  if (context_.lockstep()) return {};
  SL_TRY_ASSIGN(reader_pulse_, make_shared_with_children<Pulse>(context_.bell.fd()));
  reader_.emplace(context_, Service{"reader", [this] { return read_signals(); }}, reader_pulse_);
  return {};
}

void Crew::tend(Instant now, PollSet& polls) {
  for (const auto& keeper : keepers_) keeper->tend(now, polls);
  if (reader_) {
    reader_->tend(now, polls);
    sources_.reset();
  }
  for (KeptProcess& service : services_) service.tend(now, polls);
}

void Crew::reap(Instant now) {
  for (const auto& keeper : keepers_) keeper->reap(now);
  if (reader_) reader_->reap(now);
  for (KeptProcess& service : services_) service.reap(now);
}

void Crew::dismiss() const {
  for (const auto& keeper : keepers_) keeper->dismiss();
  if (reader_) reader_->dismiss(SIGKILL);
  for (const KeptProcess& service : services_) service.dismiss(SIGTERM);
}

}  // namespace steadylight::guard
