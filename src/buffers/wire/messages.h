#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "steadylight/buffers/buffer.h"
#include "steadylight/buffers/rights.h"
#include "steadylight/buffers/settings.h"

// One message is one packet: the version, then the members in order, in the machine's byte order.
// A request that makes a node carries a socket pair: the service's end, then the client's.
namespace steadylight::buffers::wire {

/// Raise it with any change to this file or to a type that it uses.
inline constexpr std::uint16_t kVersion = 2;
inline constexpr std::size_t kMaxRequestBytes = 8 << 10;
inline constexpr std::size_t kMaxReplyBytes = 120 << 10;

// On a connection to the service.
struct AllocateShared {};
struct AllocateNonShared {};
struct Bind {};      ///< Carries the view's pair, then the token.
struct Validate {};  ///< Carries the token. Gets an Answer.
struct List {
  std::uint32_t offset = 0;  ///< 0 takes a new snapshot. Gets a Text, which is empty at the end.
};

// On any node. SetLabel is for a connection too.
struct SetLabel {
  std::string name;
  std::uint64_t id = 0;
};
struct Sync {};  ///< Gets an Answer.
struct Close {};
struct SetName {
  std::uint32_t priority = 0;
  std::string name;
};
struct SetLogDeadline {
  std::int64_t monotonic_ns = 0;
};
struct SetVerboseLogging {};
struct GetNodeRef {};  ///< Gets a Text.
struct IsAlternateFor {
  std::string ref;  ///< Gets an Answer, or Refused.
};

// On a token. AddTokens is for a group too.
struct AddTokens {
  std::vector<Rights> masks;
};
struct SetDispensable {};
struct CreateGroup {};

// On a group.
struct AllChildrenPresent {};

// On a view.
struct SetConstraints {
  std::optional<Constraints> constraints;
};
struct AttachToken {
  Rights mask;
};
struct TrackLifetime {
  std::uint32_t remaining = 0;  ///< Carries the write end of a pipe.
};
struct AskForBuffers {};  ///< After Withheld.

using RequestBody =
    std::variant<AllocateShared, AllocateNonShared, Bind, Validate, List, SetLabel, Sync, Close,
                 SetName, SetLogDeadline, SetVerboseLogging, GetNodeRef, IsAlternateFor, AddTokens,
                 SetDispensable, CreateGroup, AllChildrenPresent, SetConstraints, AttachToken,
                 TrackLifetime, AskForBuffers>;

struct Request {
  std::uint64_t serial = 0;  ///< The reply repeats it.
  RequestBody body;
};

struct Answer {
  bool yes = false;
};
struct Text {
  std::string text;
};
struct Refused {
  Fault fault;
};
/// Comes unasked, once, to a view. Carries the buffers, unless `access` is None.
struct Allocated {
  Settings settings;
  Access access = Access::None;
  MemoryKind kind = MemoryKind::Memfd;
};
/// May come before Allocated, if other buffers are still unread. Allocated follows once they are
/// read, or on AskForBuffers.
struct Withheld {};
/// Comes unasked, just before the service disconnects.
struct Failed {
  Fault fault;
};

using ReplyBody = std::variant<Answer, Text, Refused, Allocated, Failed, Withheld>;

struct Reply {
  std::uint64_t serial = 0;
  ReplyBody body;
};

/// How many descriptors must come with it.
std::size_t descriptor_count(const RequestBody& request);

std::vector<std::byte> encode(const Request& request);
std::vector<std::byte> encode(const Reply& reply);
/// Another version is NotSupported, and anything else that is wrong is InvalidArgs.
Outcome<Request> decode_request(std::span<const std::byte> packet);
Outcome<Reply> decode_reply(std::span<const std::byte> packet);

}  // namespace steadylight::buffers::wire
