#include "base/environment.h"
#include "base/unix_socket.h"
#include "buffers/client/connection.h"
#include "steadylight/buffers/client.h"

namespace steadylight::buffers {

std::string default_socket_path() {
  if (std::string chosen = environment_variable("STEADYLIGHT_BUFFERS"); !chosen.empty())
    return chosen;
  return runtime_socket_path("steadylight-buffers");
}

Outcome<Allocator> Allocator::connect(const std::string& socket_path) {
  Result<OwnedFd> socket = connect_for_packets(socket_path);
  if (!socket)
    return refuse(Code::Unavailable, "{}; is `steadylight buffers serve` running?",
                  socket.error().message);
  return Allocator(std::move(*socket));
}

Allocator::Allocator(OwnedFd socket)
    : connection_(std::make_unique<Connection>(std::move(socket))) {}
Allocator::Allocator(Allocator&& other) noexcept = default;
Allocator& Allocator::operator=(Allocator&& other) noexcept = default;
Allocator::~Allocator() = default;

Outcome<Token> Allocator::allocate_shared() {
  return connection_->send_for_node<Token>(wire::AllocateShared{});
}

Outcome<View> Allocator::allocate_non_shared() {
  return connection_->send_for_node<View>(wire::AllocateNonShared{});
}

Outcome<View> Allocator::bind(Token token) {
  if (token.fd() < 0) return refuse_with(Code::BadState, "the token is closed");
  return connection_->send_for_node<View>(wire::Bind{}, token.fd());
}

Outcome<bool> Allocator::validate(const Token& token, Instant deadline) {
  const int fd = token.fd();
  if (fd < 0) return false;
  return connection_->ask(wire::Validate{}, deadline, {&fd, 1});
}

Outcome<> Allocator::set_label(std::string_view name, std::uint64_t id) {
  return connection_->send(wire::SetLabel{std::string(name), id});
}

Outcome<std::string> Allocator::list(Instant deadline) {
  std::string text;
  while (true) {
    const wire::List request{static_cast<std::uint32_t>(text.size())};
    SL_TRY_ASSIGN(const std::string part, connection_->ask_for_text(request, deadline));
    if (part.empty()) return text;
    text += part;
  }
}

}  // namespace steadylight::buffers
