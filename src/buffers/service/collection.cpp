#include "buffers/service/collection.h"

#include <sys/random.h>

#include <algorithm>

#include "base/check.h"
#include "base/log.h"
#include "buffers/service/listing.h"

namespace steadylight::buffers::service {
namespace {

constexpr Duration kLogDelay = std::chrono::seconds(5);
/// Work is counted and not timed, so that a tree of usual size always ends in one turn.
constexpr std::size_t kEntriesPerTurn = 8192;

void count_connected(Node* node, std::ptrdiff_t change) {
  for (; node; node = node->parent) node->connected += change;
}

bool is_deserted(const Node& node) {
  return node.connected == 0 && node.stops_failure();
}

}  // namespace

Collection::Talks::Talks(Node& unit) {
  list(unit, 0);
  search.emplace(tree);
}

void Collection::Talks::list(Node& node, std::size_t parent) {
  const std::size_t index = members.size();
  members.push_back(&node);
  tree.push_back({{names.emplace_back(node.label.text), node.constraints_or_null()},
                  parent,
                  node.kind == NodeKind::Group});
  entries += 1 + (node.constraints ? node.constraints->images.size() : 0);
  for (const auto& child : node.children)
    if (!child->attached()) list(*child, index);
}

Collection::Collection(std::uint64_t id, Memory& memory, Handovers& handovers, Payer payer)
    : log_deadline(monotonic_now() + kLogDelay),
      id_(id),
      memory_(memory),
      handovers_(handovers),
      payer_(payer) {}

std::string Collection::name() const {
  return name_priority_ ? name_ : fmt::format("collection-{}", id_);
}

void Collection::offer_name(std::uint32_t priority, std::string name) {
  if (name_priority_ && priority <= *name_priority_) return;
  name_priority_ = priority;
  name_ = std::move(name);
}

Outcome<Node*> Collection::add_node(Node* parent, NodeKind kind, bool attached,
                                    std::unique_ptr<Link> link) {
  auto owned = std::make_unique<Node>();
  Node& node = *owned;
  if (parent) {
    const std::size_t group_children =
        parent->kind == NodeKind::Group ? parent->children.size() + 1 : 0;
    SL_TRY(check_tree_limits(node_count_ + 1, parent->depth + 1, group_children));
    node.depth = parent->depth + 1;
    node.label = parent->label;
    node.may_write = parent->may_write;
  }
  node.kind = kind;
  node.collection = this;
  node.parent = parent;
  node.unit = parent && !attached ? parent->unit : &node;
  node.link = std::move(link);
  node.link->node = &node;
  ++node.unit->awaited;
  ++node_count_;
  count_connected(&node, 1);
  (parent ? parent->children.emplace_back() : root_) = std::move(owned);
  return &node;
}

void Collection::stop_awaiting(Node& node) {
  if (node.ready() || --node.unit->awaited > 0) return;
  ready_units_.push_back(node.unit);
  newly_ready_ = true;
}

void Collection::track(Node& view, Tracker tracker) {
  if (view.allocated) return buffers_->lifetime().track(std::move(tracker));
  view.trackers.push_back(std::move(tracker));
}

const std::string& Collection::ref_of(Node& node) {
  if (node.ref.empty()) {
    node.ref.resize(kRefBytes);
    SL_CHECK(TEMP_FAILURE_RETRY(::getrandom(node.ref.data(), kRefBytes, 0)) == kRefBytes);
    by_ref_[node.ref] = &node;
  }
  return node.ref;
}

Node* Collection::find_by_ref(const std::string& ref) const {
  const auto found = by_ref_.find(ref);
  return found == by_ref_.end() ? nullptr : found->second;
}

void Collection::disconnect(Node& node) {
  if (first_to_disconnect_.empty()) first_to_disconnect_ = node.label.text;
  if (const std::optional<Fault>& reason = node.link->cut_off_by()) return fail(node, *reason);
  if (!node.closed) return fail(node, {{"it disconnected without closing"}, Code::PeerClosed});
  node.link.reset();
  count_connected(&node, -1);
  remove_deserted_above(&node);
}

void Collection::fail(Node& node, Fault fault) {
  if (fault.origin.empty()) {
    fault.origin = node.label.text;
    if (!fault.conflict) fault.message = fmt::format("{} failed: {}", fault.origin, fault.message);
  }
  if (verbose) {
    log_warning("buffers {}: {}\n{}first to disconnect: {}", printable(name()),
                printable(fault.message), describe_tree(*root_, true),
                first_to_disconnect_.empty() ? "nobody" : printable(first_to_disconnect_));
  } else if (fault.code != Code::PeerClosed) {
    log_warning("buffers {}: {}", printable(name()), printable(fault.message));
  }
  Node* top = &node;
  while (!top->stops_failure()) top = top->parent;
  Node* above = top->parent;
  remove(*top, fault);
  remove_deserted_above(above);
}

bool Collection::advance() {
  for (std::size_t work = 0; talks_ || open_talks(); try_next_combination()) {
    if (work >= kEntriesPerTurn) return true;
    work += talks_->entries + node_count_;
  }
  return false;
}

bool Collection::open_talks() {
  if (!newly_ready_) return false;
  const auto next = std::ranges::find_if(
      ready_units_, [](const Node* unit) { return !unit->parent || unit->parent->allocated; });
  newly_ready_ = next != ready_units_.end();
  if (!newly_ready_) return false;
  talks_ = std::make_unique<Talks>(**next);
  ready_units_.erase(next);
  return true;
}

void Collection::try_next_combination() {
  Existing existing;
  if (buffers_) {
    existing.settings = &buffers_->settings();
    root_->for_each([&](const Node& node) {
      if (node.allocated && node.constraints) existing.admitted.push_back(&*node.constraints);
    });
  }
  const std::optional<Outcome<Choice>> result =
      talks_->search->step({&memory_.platform(), buffers_ ? &existing : nullptr});
  if (!result) return;
  const std::unique_ptr<Talks> talks = std::move(talks_);
  Outcome<> provided = *result ? provide_buffers(*talks, **result) : Refusal(result->error());
  if (!provided) return fail(*talks->members[0], std::move(provided.error()));
  log_deadline.reset();
  conclude(*talks, (*result)->chosen);
}

Outcome<> Collection::provide_buffers(const Talks& talks, const Choice& choice) {
  for (std::size_t index = 0; index < talks.members.size(); ++index) {
    const Node& member = *talks.members[index];
    if (choice.chosen[index] && access_of(member.constraints_or_null(), false) != Access::None)
      SL_TRY(memory_.check_grant(choice.settings.heap, member.holder.uid));
  }
  if (!buffers_) {
    SL_TRY_ASSIGN(buffers_, memory_.allocate(choice.settings, name(), payer_));
  }
  return {};
}

void Collection::conclude(const Talks& talks, const std::vector<bool>& chosen) {
  const std::vector<Node*>& members = talks.members;
  for (std::size_t index = 0; index < members.size(); ++index)
    if (chosen[index]) admit(*members[index]);
  // Last to first, so that no node is looked at after its ancestor has gone.
  for (std::size_t index = members.size(); index-- > 1;) {
    Node& node = *members[index];
    if (chosen[index]) {
      if (is_deserted(node)) remove(node, {});
    } else if (chosen[talks.tree[index].parent]) {
      remove(node,
             {{"another child of its group was chosen"}, Code::NotSupported, {}, node.label.text});
    }
  }
  remove_deserted_above(members[0]);
}

void Collection::admit(Node& node) {
  node.allocated = true;
  for (Tracker& tracker : std::exchange(node.trackers, {})) track(node, std::move(tracker));
  if (node.kind != NodeKind::View || node.closed) return;
  const Access access = access_of(node.constraints_or_null(), node.may_write);
  Outcome<std::vector<int>> fds = buffers_->descriptors_for(access);
  if (!fds) return node.link->cut_off(fds.error());
  handovers_.offer(*node.link, node.holder, {buffers_->settings(), access, buffers_->kind()},
                   std::move(*fds));
}

void Collection::remove(Node& top, const Fault& fault) {
  top.for_each([&](Node& node) {
    if (node.link) node.link->cut_off(fault);
    if (node.unit == &node) std::erase(ready_units_, &node);
    if (talks_ && talks_->members[0] == &node) talks_.reset();
    by_ref_.erase(node.ref);
    --node_count_;
  });
  if (!top.parent) return root_.reset();
  count_connected(top.parent, -static_cast<std::ptrdiff_t>(top.connected));
  auto& siblings = top.parent->children;
  siblings.erase(std::ranges::find(siblings, &top, &std::unique_ptr<Node>::get));
}

void Collection::remove_deserted_above(Node* node) {
  Node* highest = nullptr;
  for (; node && node->connected == 0; node = node->parent)
    if (is_deserted(*node)) highest = node;
  if (highest) remove(*highest, {});
}

}  // namespace steadylight::buffers::service
