#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "steadylight/base/result.h"
#include "steadylight/buffers/client.h"
#include "steadylight/buffers/heap.h"

namespace steadylight::buffers {

/// What one process may have at a time. Past a limit, its call fails with NoMemory.
struct ClientLimits {
  std::uint64_t nodes = 2048;  ///< Connections and lifetime trackers count too.
  /// Buffers count against the process that made their collection, until nobody holds them.
  std::uint64_t buffers = 512;
  std::uint64_t bytes = std::uint64_t{2} << 30;
};

/// A heap that has any grant gives buffers only to the users that have one.
struct HeapGrant {
  std::string heap;
  std::uint32_t uid = 0;
};

struct ServeOptions {
  std::string socket_path = default_socket_path();
  std::vector<std::string> heaps = {"system"};  ///< For open_heap, in order of preference.
  std::vector<FormatCost> format_costs;
  std::vector<HeapGrant> grants;
  ClientLimits limits;
};

/// The body of the service's process: returns on SIGTERM or SIGINT. It starts no thread, and
/// raises the limit on open files. `more_heaps`, such as secure ones, rank after the named ones.
Result<> serve(const ServeOptions& options, std::vector<std::unique_ptr<Heap>> more_heaps = {});

}  // namespace steadylight::buffers
