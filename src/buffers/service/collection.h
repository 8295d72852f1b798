#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "buffers/service/node.h"
#include "buffers/solver/tree.h"
#include "steadylight/base/clock.h"

namespace steadylight::buffers::service {

/// A tree of nodes, and the buffers that they agree on. A call that can remove nodes leaves every
/// Node reference dangling.
class Collection {
 public:
  Collection(std::uint64_t id, Memory& memory, pid_t payer);

  std::uint64_t id() const { return id_; }
  /// Null once the collection has ended.
  Node* root() const { return root_.get(); }
  const BufferSet* buffers() const { return buffers_.get(); }
  std::string name() const;
  void offer_name(std::uint32_t priority, std::string name);

  /// `parent` is null for the root.
  Outcome<Node*> add_node(Node* parent, NodeKind kind, bool attached, std::unique_ptr<Link> link);
  /// Call it before a node that was not ready becomes so.
  void stop_awaiting(Node& node);
  void track(Node& view, Tracker tracker);
  const std::string& ref_of(Node& node);
  Node* find_by_ref(const std::string& ref) const;

  // These can remove nodes.
  /// The node's client has gone.
  void disconnect(Node& node);
  void fail(Node& node, Fault fault);
  /// Runs the negotiations that can run now.
  void advance();

  bool verbose = false;
  /// When to log who is awaited.
  std::optional<Instant> log_deadline;

 private:
  void negotiate_unit(Node& unit);
  Outcome<Choice> agree(const std::vector<Node*>& members, std::span<const TreeNode> tree);
  void admit(Node& node);
  void remove(Node& top, const Fault& fault);
  void remove_deserted_above(Node* node);

  std::uint64_t id_;
  Memory& memory_;
  pid_t payer_;
  std::string name_;
  std::optional<std::uint32_t> name_priority_;
  std::string first_to_disconnect_;
  std::unique_ptr<BufferSet> buffers_;
  std::unique_ptr<Node> root_;
  std::size_t node_count_ = 0;
  std::vector<Node*> ready_units_;  ///< In the order in which they became ready.
  bool newly_ready_ = false;
  std::unordered_map<std::string, Node*> by_ref_;
};

inline constexpr std::size_t kRefBytes = 16;

}  // namespace steadylight::buffers::service
