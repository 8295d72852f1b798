// Times the solver, and whole allocations through a service in another process.

#include <benchmark/benchmark.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/check.h"
#include "base/unix_socket.h"
#include "buffers/service/service.h"

namespace steadylight::buffers {
namespace {

/// Four buffers of 1920x1080. The first participant writes.
Constraints full_hd_needs(std::size_t index) {
  return {.usage = {index == 0 ? Usage::VideoCapture : Usage::GpuSampled},
          .min_count = 4,
          .images = {{.format = Format::Xrgb8888,
                      .color_spaces = {ColorSpace::Srgb},
                      .width = {.min = 1920},
                      .height = {.min = 1080}}}};
}

Instant patience() {
  return monotonic_now() + std::chrono::seconds(60);
}

class ServiceProcess {
 public:
  ServiceProcess() {
    OwnedFd listener = listen_for_packets(path_).value();
    pid_ = fork();
    if (pid_ != 0) return;
    std::vector<std::unique_ptr<Heap>> heaps;
    heaps.push_back(make_memfd_heap());
    const auto service = service::Service::create({}, std::move(heaps)).value();
    _exit(service->run(std::move(listener), eventfd(0, 0)) ? 0 : 1);
  }
  ~ServiceProcess() {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
    unlink(path_.c_str());
  }

  Allocator connect() const { return Allocator::connect(path_).value(); }

  /// Of both processes.
  Duration cpu_time() const {
    clockid_t clock = 0;
    clock_getcpuclockid(pid_, &clock);
    return read(clock) + read(CLOCK_PROCESS_CPUTIME_ID);
  }

 private:
  static Duration read(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
  }

  std::string path_ = runtime_socket_path(fmt::format("steadylight-bench-{}", getpid()));
  pid_t pid_ = 0;
};

struct Holders {
  std::vector<View> views;
  std::vector<Allocation> allocations;
};

/// Each participant has a connection of its own, as it would in a process of its own.
Holders allocate_for_all(std::vector<Allocator>& allocators) {
  std::vector<Token> tokens;
  tokens.push_back(allocators[0].allocate_shared().value());
  while (tokens.size() < allocators.size()) {
    const std::vector masks(std::min<std::size_t>(64, allocators.size() - tokens.size()),
                            kSameRights);
    std::ranges::move(tokens[0].duplicate_sync(masks, patience()).value(),
                      std::back_inserter(tokens));
  }
  Holders holders;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    holders.views.push_back(allocators[index].bind(std::move(tokens[index])).value());
    SL_CHECK(holders.views.back().set_constraints(full_hd_needs(index)).has_value());
  }
  for (View& view : holders.views) holders.allocations.push_back(view.wait(patience()).value());
  return holders;
}

double median_us(std::vector<Duration>& times) {
  std::ranges::sort(times);
  return 1e6 * to_seconds(times[times.size() / 2]);
}

/// From the first request until every participant holds its buffers. No page is touched.
void allocate_through_service(benchmark::State& state) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const ServiceProcess service;
  std::vector<Allocator> allocators;
  while (std::ssize(allocators) < state.range(0)) allocators.push_back(service.connect());
  std::vector<Duration> wall;
  std::vector<Duration> cpu;
  for ([[maybe_unused]] auto round : state) {
    service.connect().list(patience()).value();  // The service has cleared the last round away.
    const Duration cpu_before = service.cpu_time();
    const Instant start = monotonic_now();
    const Holders holders = allocate_for_all(allocators);
    wall.push_back(monotonic_now() - start);
    cpu.push_back(service.cpu_time() - cpu_before);
    state.SetIterationTime(to_seconds(wall.back()));
  }
  state.counters["median_us"] = median_us(wall);
  state.counters["median_cpu_us"] = median_us(cpu);
}
BENCHMARK(allocate_through_service)
    ->Arg(3)
    ->Arg(30)
    ->Arg(300)
    ->UseManualTime()
    ->Unit(benchmark::kMicrosecond);

void solve_alone(benchmark::State& state, bool conflict) {
  std::vector<Constraints> needs(state.range(0));
  std::vector<Participant> participants;
  for (Constraints& constraints : needs) {
    constraints = full_hd_needs(participants.size());
    participants.push_back({"participant", &constraints});
  }
  if (conflict) needs[needs.size() / 2].images[0].stride.max = 4096;
  const Platform platform;
  for ([[maybe_unused]] auto round : state)
    benchmark::DoNotOptimize(negotiate(participants, platform));
}
BENCHMARK_CAPTURE(solve_alone, agreement, false)
    ->Arg(3)
    ->Arg(30)
    ->Arg(300)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(solve_alone, conflict, true)
    ->Arg(3)
    ->Arg(30)
    ->Arg(300)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace steadylight::buffers
