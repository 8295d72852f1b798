// Times the solver, and whole allocations through a service in another process.

#include <benchmark/benchmark.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/check.h"
#include "base/unix_socket.h"
#include "buffers/service/service.h"
#include "buffers/solver/formats.h"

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
    prctl(PR_SET_PDEATHSIG, SIGKILL);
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

  std::string path_ = runtime_socket_path(
      fmt::format("steadylight-bench-{}-{}", getpid(), monotonic_now().time_since_epoch().count()));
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

/// A service, and the times of its rounds.
class Rounds {
 public:
  explicit Rounds(std::int64_t participants) {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    service_.emplace();
    while (std::ssize(allocators_) < participants) allocators_.push_back(service_->connect());
  }

  /// From the first request until every participant holds its buffers. No page is touched.
  Duration play() {
    Duration wall;
    {
      const Duration cpu_before = service_->cpu_time();
      const Instant start = monotonic_now();
      const Holders holders = allocate_for_all(allocators_);
      wall = wall_.emplace_back(monotonic_now() - start);
      cpu_.push_back(service_->cpu_time() - cpu_before);
    }
    while (!service_->connect().list(patience()).value().empty()) continue;
    return wall;
  }

  double wall_us() { return median_us(wall_); }
  double cpu_us() { return median_us(cpu_); }

 private:
  std::optional<ServiceProcess> service_;
  std::vector<Allocator> allocators_;
  std::vector<Duration> wall_;
  std::vector<Duration> cpu_;
};

void allocate_through_service(benchmark::State& state) {
  Rounds rounds(state.range(0));
  for ([[maybe_unused]] auto round : state) state.SetIterationTime(to_seconds(rounds.play()));
  state.counters["median_us"] = rounds.wall_us();
  state.counters["median_cpu_us"] = rounds.cpu_us();
}
BENCHMARK(allocate_through_service)
    ->Arg(3)
    ->Arg(30)
    ->Arg(300)
    ->UseManualTime()
    ->Unit(benchmark::kMicrosecond);

/// The two sizes take turns, so that a change in the machine's speed falls on both. The small one
/// plays ten rounds in a row, so that the large one does not leave it with cold caches.
void ten_times_the_participants(benchmark::State& state) {
  Rounds few(state.range(0));
  Rounds many(10 * state.range(0));
  for ([[maybe_unused]] auto round : state) {
    for (int repeat = 0; repeat < 10; ++repeat) few.play();
    many.play();
  }
  state.counters["times"] = many.wall_us() / few.wall_us();
  state.counters["times_cpu"] = many.cpu_us() / few.cpu_us();
}
BENCHMARK(ten_times_the_participants)
    ->Arg(3)
    ->Arg(30)
    ->Iterations(25)
    ->Unit(benchmark::kMillisecond);

/// The largest tree, with the most image entries, in which all 64 combinations fail late.
View start_worst_search(Allocator& allocator) {
  Constraints wide{.usage = {Usage::GpuSampled}, .min_count = 1};
  for (const FormatPair pair : pairs_with_layout().first(32))
    wide.images.push_back(
        {pair.format, pair.modifier, {ColorSpace::Srgb}, {.min = 64}, {.min = 64}});
  const auto join = [&](Token token, const Constraints& constraints) {
    View view = allocator.bind(std::move(token)).value();
    SL_CHECK(view.set_constraints(constraints).has_value());
    return view;
  };
  const auto leave = [&](std::vector<Token> tokens, const Constraints& constraints) {
    for (Token& token : tokens) SL_CHECK(join(std::move(token), constraints).close().has_value());
    SL_CHECK(allocator.list(patience()).has_value());  // Lets the service catch up.
  };
  Token root = allocator.allocate_shared().value();
  for (int batch = 0; batch < 29; ++batch)
    leave(root.duplicate_sync(std::vector(33, kSameRights), patience()).value(), wide);
  Group group = root.create_group().value();
  Constraints tight = wide;
  tight.max_size = 1;
  leave(group.create_children_sync(std::vector(64, kSameRights), patience()).value(), tight);
  SL_CHECK(group.all_children_present() && group.close() && allocator.list(patience()));
  return join(std::move(root), wide);
}

/// The longest that another client waits for an answer during that search.
void wait_beside_the_worst_tree(benchmark::State& state) {
  const ServiceProcess service;
  Allocator allocator = service.connect();
  Token bystander = allocator.allocate_shared().value();
  std::vector<Duration> longest;
  for ([[maybe_unused]] auto round : state) {
    View searching = start_worst_search(allocator);
    Duration& wait = longest.emplace_back();
    const Instant start = monotonic_now();
    while (searching.status()) {
      const Instant asked = monotonic_now();
      SL_CHECK(bystander.sync(patience()).has_value());
      wait = std::max(wait, monotonic_now() - asked);
    }
    state.SetIterationTime(to_seconds(monotonic_now() - start));
  }
  state.counters["longest_wait_us"] = median_us(longest);
}
BENCHMARK(wait_beside_the_worst_tree)
    ->Iterations(3)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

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
