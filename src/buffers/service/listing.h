#pragma once

#include <string>

#include "buffers/service/collection.h"

// The service's state as text. What clients wrote is made printable.
namespace steadylight::buffers::service {

/// An indented line for each node.
std::string describe_tree(const Node& root, bool with_constraints);
/// The nodes that the first allocation waits for, such as "camera (token), gpu (view)".
std::string describe_awaited(Node& root);
std::string describe_collection(const Collection& collection);
std::string describe_memory(const Memory& memory, const Accounts& accounts);

}  // namespace steadylight::buffers::service
