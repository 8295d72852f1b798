#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "buffers/service/handovers.h"
#include "buffers/service/node.h"
#include "buffers/solver/tree.h"
#include "steadylight/base/clock.h"

namespace steadylight::buffers::service {

/// A tree of nodes, and the buffers that they agree on. A call that can remove nodes leaves every
/// Node reference dangling.
class Collection {
 public:
  Collection(std::uint64_t id, Memory& memory, Handovers& handovers, Payer payer);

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
  void ask_for_buffers(const Node& view) { handovers_.ask(*view.link, view.holder); }
  const std::string& ref_of(Node& node);
  Node* find_by_ref(const std::string& ref) const;

  // These can remove nodes.
  /// The node's client has gone.
  void disconnect(Node& node);
  void fail(Node& node, Fault fault);
  /// Runs the negotiations that can run now, for about a millisecond. True if work is left.
  bool advance();

  bool verbose = false;
  bool busy = false;  ///< It waits for another turn at advance().
  /// When to log who is awaited.
  std::optional<Instant> log_deadline;

 private:
  /// A unit that is negotiating. Its members are all ready, and none can go unless all do.
  struct Talks {
    explicit Talks(Node& unit);

    std::vector<Node*> members;
    std::deque<std::string> names;  ///< Labels can still change.
    std::vector<TreeNode> tree;
    std::optional<TreeSearch> search;
    std::size_t entries = 0;  ///< Nodes and image entries, as a measure of one step's work.

   private:
    void list(Node& node, std::size_t parent);
  };

  /// False if no unit can negotiate now.
  bool open_talks();
  void try_next_combination();
  Outcome<> provide_buffers(const Talks& talks, const Choice& choice);
  void conclude(const Talks& talks, const std::vector<bool>& chosen);
  void admit(Node& node);
  void remove(Node& top, const Fault& fault);
  void remove_deserted_above(Node* node);

  std::uint64_t id_;
  Memory& memory_;
  Handovers& handovers_;
  Payer payer_;
  std::string name_;
  std::optional<std::uint32_t> name_priority_;
  std::string first_to_disconnect_;
  std::unique_ptr<BufferSet> buffers_;
  std::unique_ptr<Node> root_;
  std::size_t node_count_ = 0;
  std::vector<Node*> ready_units_;  ///< In the order in which they became ready.
  bool newly_ready_ = false;
  std::unique_ptr<Talks> talks_;
  std::unordered_map<std::string, Node*> by_ref_;
};

inline constexpr std::size_t kRefBytes = 16;

}  // namespace steadylight::buffers::service
