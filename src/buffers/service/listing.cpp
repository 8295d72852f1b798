#include "buffers/service/listing.h"

#include "base/log.h"
#include "buffers/solver/conflict.h"
#include "buffers/text.h"
#include "steadylight/buffers/names.h"

namespace steadylight::buffers::service {
namespace {

std::string_view kind_name(NodeKind kind) {
  if (kind == NodeKind::Group) return "group";
  return kind == NodeKind::Token ? "token" : "view";
}

std::string node_state(const Node& node) {
  if (node.closed) return "closed";
  if (!node.ready()) return "awaited";
  if (!node.allocated || node.kind == NodeKind::Group) return "ready";
  return fmt::format("access {}", name_of(access_of(node.constraints_or_null(), node.may_write)));
}

}  // namespace

std::string describe_tree(const Node& root, bool with_constraints) {
  std::string text = fmt::format("{:{}}{} {}: {}", "", 2 * root.depth, kind_name(root.kind),
                                 printable(root.label.text), node_state(root));
  if (root.kind == NodeKind::View) text += fmt::format(", process {}", root.holder.pid);
  if (root.attached()) text += ", attached";
  if (root.dispensable) text += ", dispensable";
  if (!root.may_write) text += ", read-only";
  if (with_constraints && root.constraints) text += "; " + printable(describe(*root.constraints));
  text += '\n';
  for (const auto& child : root.children) text += describe_tree(*child, with_constraints);
  return text;
}

std::string describe_awaited(Node& root) {
  std::vector<std::string> awaited;
  root.for_each([&](const Node& node) {
    if (node.unit == &root && !node.ready())
      awaited.push_back(fmt::format("{} ({})", printable(node.label.text), kind_name(node.kind)));
  });
  return joined(awaited, ", ");
}

std::string describe_collection(const Collection& collection) {
  const BufferSet* buffers = collection.buffers();
  std::string state = "negotiating";
  if (buffers) {
    state = describe(buffers->settings());
  } else if (!collection.busy) {
    state = "waiting for " + describe_awaited(*collection.root());
  }
  if (buffers && buffers->kind() == MemoryKind::DmaBuf) state += "; read-only is not enforced";
  return fmt::format("{}: {}\n{}", printable(collection.name()), state,
                     describe_tree(*collection.root(), false));
}

std::string describe_memory(const Memory& memory, const Accounts& accounts) {
  std::string text;
  for (const Lifetime* lifetime : memory.lingering())
    text += fmt::format("{}: ended, but {} of its buffers of {} bytes still exist\n",
                        printable(lifetime->name), lifetime->existing, lifetime->size);
  for (const auto& [client, spending] : accounts.balances())
    if (spending.buffers > 0)
      text += fmt::format("process {} is charged for {} bytes in {} buffers\n", client.process,
                          spending.bytes, spending.buffers);
  return text;
}

}  // namespace steadylight::buffers::service
