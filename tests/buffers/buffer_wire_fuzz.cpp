// Plays the input as packets to a live service, which must hold nothing once its clients are gone.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/check.h"
#include "base/unix_socket.h"
#include "buffers/service/service.h"

namespace steadylight::buffers {
namespace {

/// What decodes must encode to the same bytes.
template <typename Message>
void check_round_trip(const Outcome<Message>& message, std::span<const std::byte> packet) {
  SL_CHECK(!message || std::ranges::equal(wire::encode(*message), packet));
}

class Clients {
 public:
  explicit Clients(service::Service& service) { service.add_client(add_socket()); }

  /// A step is a socket's number, a token's number, a length and that much of a message's body.
  std::span<const std::byte> play_step(std::span<const std::byte> input) {
    const auto number = [&](std::size_t at) { return static_cast<std::size_t>(input[at]); };
    const std::span<const std::byte> body = input.subspan(3, std::min(number(2), input.size() - 3));
    std::vector<std::byte> packet = wire::encode(wire::Request{});
    packet.pop_back();
    packet.insert(packet.end(), body.begin(), body.end());
    const Outcome<wire::Request> request = wire::decode_request(packet);
    check_round_trip(request, packet);

    const std::size_t socket = number(0) % sockets_.size();
    const int token = sockets_[number(1) % sockets_.size()].get();
    if (body.empty()) {
      sockets_[socket].reset();
    } else {
      send(sockets_[socket].get(), packet, request ? &request->body : nullptr, token);
    }
    return input.subspan(3 + body.size());
  }

 private:
  OwnedFd add_socket() {
    auto [theirs, ours] = make_packet_pair().value();
    sockets_.push_back(std::move(ours));
    return std::move(theirs);
  }

  void send(int socket, std::span<const std::byte> packet, const wire::RequestBody* body,
            int token) {
    const std::size_t count = body ? wire::descriptor_count(*body) : 0;
    std::vector<OwnedFd> sent;
    std::vector<int> fds;
    while (fds.size() + 2 <= count && sockets_.size() < 200) {
      fds.push_back(sent.emplace_back(add_socket()).get());
      fds.push_back(sockets_.back().get());
    }
    if (std::array<int, 2> ends{}; body && std::holds_alternative<wire::TrackLifetime>(*body)) {
      SL_CHECK(pipe(ends.data()) == 0);
      sent.emplace_back(ends[0]);
      token = sent.emplace_back(ends[1]).get();
    }
    if (count % 2 == 1) fds.push_back(token);
    std::ignore =
        send_packet(socket, packet, std::span(fds).first(std::min(fds.size(), kMaxFdsPerPacket)));
  }

  std::vector<OwnedFd> sockets_;
};

service::Service& the_service() {
  static const auto service = [] {
    std::vector<std::unique_ptr<Heap>> heaps;
    heaps.push_back(make_memfd_heap());
    return service::Service::create({}, std::move(heaps)).value();
  }();
  return *service;
}

void serve_all_that_is_ready() {
  while (the_service().step(false).value()) continue;
}

}  // namespace
}  // namespace steadylight::buffers

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight::buffers;
  std::span<const std::byte> input = std::as_bytes(std::span(data, size));
  check_round_trip(wire::decode_reply(input), input);
  {
    Clients clients(the_service());
    while (input.size() >= 3) {
      input = clients.play_step(input);
      serve_all_that_is_ready();
    }
    the_service().listing();
  }
  serve_all_that_is_ready();
  SL_CHECK(the_service().listing().empty());
  return 0;
}
