#include "steadylight/buffers/serve.h"

#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/nearest_name.h"
#include "base/unix_socket.h"
#include "buffers/limits.h"
#include "buffers/service/service.h"

namespace steadylight::buffers {
namespace {

Result<> check_heap_names(const std::vector<std::unique_ptr<Heap>>& heaps,
                          const std::vector<HeapGrant>& grants) {
  if (heaps.empty() || heaps.size() > kMaxPlatformHeaps)
    return fail("the buffer service needs 1 to {} heaps", kMaxPlatformHeaps);
  std::vector<std::string> names;
  for (const auto& heap : heaps) {
    const std::string& name = heap->info().name;
    if (std::ranges::count(names, name) > 0) return fail("heap {} is listed twice", name);
    names.push_back(name);
  }
  // A misspelt grant would leave its heap open to all.
  for (const HeapGrant& grant : grants)
    if (std::ranges::count(names, grant.heap) == 0)
      return fail("a grant names the unknown heap '{}'{}", grant.heap,
                  nearest_name_hint(grant.heap, names));
  return {};
}

Result<> raise_open_file_limit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return fail_errno("getrlimit");
  limit.rlim_cur = limit.rlim_max;
  if (::setrlimit(RLIMIT_NOFILE, &limit) != 0) return fail_errno("setrlimit");
  return {};
}

Result<OwnedFd> catch_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  OwnedFd fd(::signalfd(-1, &signals, SFD_CLOEXEC));
  if (!fd) return fail_errno("signalfd");
  return fd;
}

}  // namespace

Result<> serve(const ServeOptions& options, std::vector<std::unique_ptr<Heap>> more_heaps) {
  std::vector<std::unique_ptr<Heap>> heaps;
  for (const std::string& name : options.heaps) {
    SL_TRY_ASSIGN(heaps.emplace_back(), open_heap(name));
  }
  std::ranges::move(more_heaps, std::back_inserter(heaps));
  SL_TRY(check_heap_names(heaps, options.grants));
  SL_TRY(raise_open_file_limit());
  SL_TRY_ASSIGN(const OwnedFd stop, catch_stop_signals());
  SL_TRY_ASSIGN(const auto service, service::Service::create(options, std::move(heaps)));
  SL_TRY_ASSIGN(OwnedFd listener, listen_for_packets(options.socket_path));
  Result<> served = service->run(std::move(listener), stop.get());
  ::unlink(options.socket_path.c_str());
  return served;
}

}  // namespace steadylight::buffers
