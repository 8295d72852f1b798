#pragma once

#include <optional>
#include <span>
#include <vector>

#include "buffers/wire/messages.h"
#include "steadylight/base/clock.h"
#include "steadylight/buffers/heap.h"

namespace steadylight::buffers {

/// The client's end of one socket to the service, and the news that has come through it.
class Connection {
 public:
  explicit Connection(OwnedFd socket) : socket_(std::move(socket)) {}

  int fd() const { return socket_.get(); }
  /// Every later call is BadState.
  OwnedFd release();

  /// Without a deadline it does not block.
  Outcome<> send(wire::RequestBody body, std::span<const int> fds = {},
                 std::optional<Instant> deadline = {});
  /// Sends a request that makes `count` nodes, and gives the client's end of each.
  Outcome<std::vector<OwnedFd>> send_for_nodes(wire::RequestBody body, std::size_t count,
                                               std::optional<Instant> deadline = {},
                                               int token = -1);
  template <typename AnyNode>
  Outcome<AnyNode> send_for_node(wire::RequestBody body, int token = -1) {
    SL_TRY_ASSIGN(std::vector<OwnedFd> ends, send_for_nodes(std::move(body), 1, {}, token));
    return AnyNode(std::move(ends[0]));
  }

  Outcome<bool> ask(wire::RequestBody body, Instant deadline, std::span<const int> fds = {});
  Outcome<std::string> ask_for_text(wire::RequestBody body, Instant deadline);
  /// For a request whose reply answered() will tell of.
  Outcome<> post_question(wire::RequestBody body);
  bool answered() const { return reply_.has_value(); }

  /// Reads all that has come, and gives the failure if there is one.
  Outcome<> read_news();
  /// Asks for buffers that the service has withheld. False if there is nothing to ask for.
  Outcome<bool> ask_for_withheld();
  bool allocated() const { return allocated_; }
  Outcome<Allocation> take_allocation(Instant deadline);

 private:
  template <typename Body>
  Outcome<Body> call(wire::RequestBody body, Instant deadline, std::span<const int> fds);
  Outcome<> transmit(const wire::Request& request, std::span<const int> fds,
                     std::optional<Instant> deadline);
  /// False if nothing has come.
  Outcome<bool> read_one();
  Outcome<> read_next(Instant deadline);
  Outcome<> accept(wire::Reply reply, std::vector<OwnedFd> fds);
  Outcome<> await(short events, Instant deadline) const;

  OwnedFd socket_;
  std::uint64_t awaited_serial_ = 0;
  std::optional<wire::ReplyBody> reply_;
  bool withheld_ = false;
  bool allocated_ = false;
  std::optional<Allocation> allocation_;
  std::optional<Fault> failure_;
};

}  // namespace steadylight::buffers
