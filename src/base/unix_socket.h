#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "steadylight/base/clock.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/base/result.h"

// SOCK_SEQPACKET Unix sockets that carry descriptors. Every descriptor is close-on-exec. Only
// wait_for blocks. No call raises SIGPIPE.
namespace steadylight {

/// The kernel's limit.
inline constexpr std::size_t kMaxFdsPerPacket = 253;

enum class Transfer : std::uint8_t { Done, WouldBlock, Closed };

struct Received {
  Transfer state = Transfer::WouldBlock;
  std::size_t size = 0;
  std::vector<OwnedFd> fds;
};

/// $XDG_RUNTIME_DIR/NAME.sock, or else /tmp/NAME-UID.sock.
std::string runtime_socket_path(std::string_view name);

Result<std::pair<OwnedFd, OwnedFd>> make_packet_pair();

/// Replaces a socket file that a dead process left. Fails if the path is in use or is no socket.
Result<OwnedFd> listen_for_packets(const std::string& path);
/// Empty if nobody is waiting.
Result<OwnedFd> accept_connection(int listener);
Result<OwnedFd> connect_for_packets(const std::string& path);

/// The same for SOCK_STREAM, which line protocols use.
Result<OwnedFd> listen_for_streams(const std::string& path);
Result<OwnedFd> connect_for_stream(const std::string& path);

/// `bytes` must not be empty, since an empty packet reads like a disconnect. Borrows `fds`.
Result<Transfer> send_packet(int socket, std::span<const std::byte> bytes,
                             std::span<const int> fds = {});

/// Gives Closed only after all that the peer sent. Fails if the packet is larger than `into` or
/// its descriptors could not all be taken; that packet is then lost.
Result<Received> receive_packet(int socket, std::span<std::byte> into);

/// Blocks until `fd` has one of poll's `events`, an error or a hang-up. False at the deadline.
Result<bool> wait_for(int fd, short events, Instant deadline);

}  // namespace steadylight
