#include "buffers/service/node_requests.h"

#include <sys/stat.h>

#include "buffers/limits.h"

namespace steadylight::buffers::service {
namespace {

const Node* common_ancestor(const Node* a, const Node* b) {
  while (a != b) {
    if (a->depth < b->depth) std::swap(a, b);
    a = a->parent;
  }
  return a;
}

Outcome<> check_constraint_limits(const Constraints& constraints) {
  for (const std::string& heap : constraints.heaps) SL_TRY(check_name_limit(heap));
  for (const ImageConstraints& image : constraints.images)
    if (image.color_spaces.size() > kMaxListEntries)
      return refuse(Code::InvalidArgs, "an entry has at most {} colour spaces", kMaxListEntries);
  return {};
}

class NodeRequest {
 public:
  NodeRequest(Node& node, Incoming& incoming, Links& links, Accounts& accounts)
      : node_(node),
        collection_(*node.collection),
        incoming_(incoming),
        links_(links),
        accounts_(accounts) {}

  Outcome<> operator()(const wire::Sync&) { return reply(wire::Answer{true}); }

  Outcome<> operator()(const wire::Close&) {
    if (node_.kind == NodeKind::Group && !node_.stated)
      return refuse(Code::BadState, "the group closed before all its children were present");
    collection_.stop_awaiting(node_);
    node_.closed = true;
    return {};
  }

  Outcome<> operator()(const wire::SetLabel& request) {
    SL_TRY_ASSIGN(node_.label, make_label(request));
    return {};
  }

  Outcome<> operator()(const wire::SetName& request) {
    SL_TRY(check_name_limit(request.name));
    collection_.offer_name(request.priority, request.name);
    return {};
  }

  Outcome<> operator()(const wire::SetLogDeadline& request) {
    if (!collection_.buffers()) collection_.log_deadline = Instant(Duration(request.monotonic_ns));
    return {};
  }

  Outcome<> operator()(const wire::SetVerboseLogging&) {
    collection_.verbose = true;
    return {};
  }

  Outcome<> operator()(const wire::GetNodeRef&) {
    return reply(wire::Text{collection_.ref_of(node_)});
  }

  Outcome<> operator()(const wire::IsAlternateFor& request) {
    if (request.ref.size() != kRefBytes)
      return reply(wire::Refused{{{"that is no node reference"}, Code::InvalidArgs}});
    const Node* other = collection_.find_by_ref(request.ref);
    if (!other) return reply(wire::Refused{{{"this collection has no such node"}, Code::NotFound}});
    return reply(wire::Answer{common_ancestor(&node_, other)->kind == NodeKind::Group});
  }

  Outcome<> operator()(const wire::AddTokens& request) {
    if (node_.kind == NodeKind::View) return wrong_kind();
    if (node_.stated) return refuse(Code::BadState, "it added a child to a complete group");
    if (request.masks.size() > kMaxTokensPerCall)
      return refuse(Code::InvalidArgs, "a call makes at most {} tokens", kMaxTokensPerCall);
    for (const Rights mask : request.masks) SL_TRY(add_child(NodeKind::Token, mask, false));
    return {};
  }

  Outcome<> operator()(const wire::SetDispensable&) {
    if (node_.kind != NodeKind::Token) return wrong_kind();
    node_.dispensable = true;
    return {};
  }

  Outcome<> operator()(const wire::CreateGroup&) {
    if (node_.kind != NodeKind::Token) return wrong_kind();
    return add_child(NodeKind::Group, kSameRights, false);
  }

  Outcome<> operator()(const wire::AllChildrenPresent&) {
    if (node_.kind != NodeKind::Group) return wrong_kind();
    if (node_.children.empty()) return refuse(Code::BadState, "the group has no child");
    return state("the group was completed twice");
  }

  Outcome<> operator()(wire::SetConstraints& request) {
    if (node_.kind != NodeKind::View) return wrong_kind();
    if (request.constraints) SL_TRY(check_constraint_limits(*request.constraints));
    SL_TRY(state("it set constraints twice"));
    node_.constraints = std::move(request.constraints);
    return {};
  }

  Outcome<> operator()(const wire::AttachToken& request) {
    if (node_.kind != NodeKind::View) return wrong_kind();
    return add_child(NodeKind::Token, request.mask, true);
  }

  Outcome<> operator()(const wire::TrackLifetime& request) {
    if (node_.kind != NodeKind::View) return wrong_kind();
    // Anything else, such as the view's own socket, could keep the collection alive.
    struct stat file{};
    if (::fstat(incoming_.fds[0].get(), &file) != 0 || !S_ISFIFO(file.st_mode))
      return refuse(Code::InvalidArgs, "a lifetime tracker must be a pipe");
    SL_TRY_ASSIGN(Charge charge, accounts_.charge(node_.holder, {.nodes = 1}));
    collection_.track(node_, {std::move(incoming_.fds[0]), request.remaining, std::move(charge)});
    return {};
  }

  Outcome<> operator()(const wire::AskForBuffers&) {
    if (node_.kind != NodeKind::View) return wrong_kind();
    collection_.ask_for_buffers(node_);
    return {};
  }

  static Refusal wrong_kind() {
    return refuse_with(Code::InvalidArgs, "it sent a request that its kind of node does not take");
  }

 private:
  Outcome<> reply(wire::ReplyBody body) {
    node_.link->send({incoming_.request.serial, std::move(body)});
    return {};
  }

  Outcome<> state(const char* if_twice) {
    if (node_.stated) return refuse_with(Code::BadState, if_twice);
    collection_.stop_awaiting(node_);
    node_.stated = true;
    return {};
  }

  Outcome<> add_child(NodeKind kind, Rights mask, bool attached) {
    if (!mask.contains(Right::Read))
      return refuse(Code::InvalidArgs, "a rights mask must keep read");
    const std::span<OwnedFd> ends = std::span(incoming_.fds).subspan(2 * pairs_used_++, 2);
    SL_TRY_ASSIGN(std::unique_ptr<Link> link, links_.open(std::move(ends[0]), ends[1]));
    SL_TRY_ASSIGN(Charge charge, accounts_.charge(link->peer(), {.nodes = 1}));
    SL_TRY_ASSIGN(Node * child, collection_.add_node(&node_, kind, attached, std::move(link)));
    child->charge = std::move(charge);
    child->may_write = child->may_write && mask.contains(Right::Write);
    return {};
  }

  Node& node_;
  Collection& collection_;
  Incoming& incoming_;
  Links& links_;
  Accounts& accounts_;
  std::size_t pairs_used_ = 0;
};

}  // namespace

Outcome<Label> make_label(const wire::SetLabel& request) {
  SL_TRY(check_name_limit(request.name));
  return Label{request.id == 0 ? request.name : fmt::format("{}[{}]", request.name, request.id),
               true};
}

Outcome<> handle_node_request(Node& node, Incoming incoming, Links& links, Accounts& accounts) {
  if (node.closed) return refuse(Code::BadState, "it sent a request after closing");
  NodeRequest handler(node, incoming, links, accounts);
  return std::visit(
      [&](auto& body) -> Outcome<> {
        if constexpr (requires { handler(body); }) {
          return handler(body);
        } else {
          return NodeRequest::wrong_kind();
        }
      },
      incoming.request.body);
}

}  // namespace steadylight::buffers::service
