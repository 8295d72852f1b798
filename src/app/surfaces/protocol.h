#pragma once

#include <array>
#include <cstdint>

#include "base/unix_socket.h"
#include "steadylight/app/surface_producer.h"

// What a producer and the hub send each other. Each message is one packet.
namespace steadylight::app {

inline constexpr std::uint32_t kSurfaceProtocol = 0x534c5331;
inline constexpr std::uint32_t kMaxSurfaceSide = 8192;
inline constexpr std::uint32_t kMaxSurfaceBuffers = 3;

/// A producer's first message. One that has outlived a renderer sends its pool along, and is then
/// granted no buffers, since it knows which of them are free.
struct Registration {
  std::uint32_t protocol = kSurfaceProtocol;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t stride = 0;
  std::uint32_t buffers = 0;
  buffers::Format format{};
  buffers::ColorSpace color_space{};
  buffers::Usage usage{};
  std::array<char, 258> tag{};
};

/// Its later ones. A Submit may carry a fence.
struct ProducerCall {
  enum class Kind : std::uint32_t { AwaitStart, Submit };

  Kind kind{};
  std::uint32_t buffer = 0;
  /// The earliest target, or when the frame was captured.
  Instant time;
};

struct HubNews {
  /// A Grant carries the buffers. A Refusal is the last message.
  enum class Kind : std::uint32_t { Grant, Start, Release, Refusal };

  Kind kind{};
  /// One bit for each buffer that goes back to the producer.
  std::uint32_t released = 0;
  RenderStart start;
  std::uint32_t size = 0;
  std::uint32_t stride = 0;
  std::uint32_t chroma_offset = 0;
  buffers::MemoryKind memory{};
  std::array<char, 499> reason{};
};

template <typename Message>
Result<Transfer> send_message(int socket, const Message& message, std::span<const int> fds = {}) {
  return send_packet(socket, std::as_bytes(std::span(&message, 1)), fds);
}

/// Fails on a packet of another size.
template <typename Message>
Result<Received> receive_message(int socket, Message& message) {
  Result<Received> received =
      receive_packet(socket, std::as_writable_bytes(std::span(&message, 1)));
  if (received && received->state == Transfer::Done && received->size != sizeof(Message))
    return fail("a message has the wrong size");
  return received;
}

}  // namespace steadylight::app
