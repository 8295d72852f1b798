#include "signals/socket/client.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "base/unix_socket.h"
#include "signals/socket/session.h"
#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

constexpr std::chrono::seconds kAnswerTimeout(10);
constexpr std::size_t kMaxAnswerBytes = 64 << 20;

Result<std::string> read_to_end(int socket) {
  const Instant deadline = monotonic_now() + kAnswerTimeout;
  std::string answer;
  std::array<char, 16384> block;
  while (answer.size() < kMaxAnswerBytes) {
    SL_TRY_ASSIGN(const bool ready, wait_for(socket, POLLIN, deadline));
    if (!ready) return fail("the app gave no answer in {} s", kAnswerTimeout.count());
    const ssize_t count = recv(socket, block.data(), block.size(), 0);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) break;
    if (count > 0) answer.append(block.data(), count);
  }
  return answer;
}

}  // namespace

Result<std::string> ask_app(const std::string& path, std::string_view request) {
  if (request.size() > Session::kMaxRequestBytes ||
      request.find_first_of("\r\n") != std::string_view::npos)
    return fail("a request is one line of at most {} bytes", Session::kMaxRequestBytes);
  const Result<OwnedFd> socket = connect_for_stream(path);
  if (!socket)
    return fail("{}. Is the app running, and with this --socket?", socket.error().message);
  // If this fails, the app has refused us, and its answer says why.
  const std::string line = std::string(request) + '\n';
  send(socket->get(), line.data(), line.size(), MSG_NOSIGNAL);
  shutdown(socket->get(), SHUT_WR);
  const Result<std::string> answer = read_to_end(socket->get());
  if (!answer) return fail("{}: {}", path, answer.error().message);

  const std::string_view whole = trimmed(*answer);
  const std::size_t last_start = whole.rfind('\n') + 1;
  std::string_view last = whole.substr(last_start);
  if (last == "ok") return std::string(whole.substr(0, last_start));
  if (take_prefix(last, "error ")) return fail("{}", last);
  return fail("{}: the app closed the connection without an answer", path);
}

}  // namespace steadylight::signals
