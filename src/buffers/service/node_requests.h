#pragma once

#include <vector>

#include "buffers/service/collection.h"

namespace steadylight::buffers::service {

/// A request that has the right number of descriptors.
struct Incoming {
  wire::Request request;
  std::vector<OwnedFd> fds;
};

Outcome<Label> make_label(const wire::SetLabel& request);

/// Carries out a request on a node, and removes none. The caller fails the node on a fault.
Outcome<> handle_node_request(Node& node, Incoming incoming, Links& links, Accounts& accounts);

}  // namespace steadylight::buffers::service
