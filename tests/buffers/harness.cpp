#include "harness.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include "base/unix_socket.h"
#include "buffers/service/service.h"

namespace steadylight::buffers {
namespace {

std::pair<OwnedFd, OwnedFd> make_pipe() {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK), 0);
  return {OwnedFd(ends[0]), OwnedFd(ends[1])};
}

void close_all_but(std::vector<int> keep) {
  std::ranges::sort(keep);
  int first = STDERR_FILENO + 1;
  for (const int fd : keep) {
    if (fd > first) close_range(first, fd - 1, 0);
    first = fd + 1;
  }
  close_range(first, ~0U, 0);
}

}  // namespace

Instant in_time() {
  return monotonic_now() + std::chrono::seconds(60);
}

testing::AssertionResult has(std::string_view text, std::string_view part) {
  return testing::AssertionResult(text.find(part) != std::string_view::npos)
         << "looked for " << part << " in:\n"
         << text;
}

Constraints writer(std::uint32_t camping) {
  return {.usage = {Usage::CpuWrite}, .camping = camping, .min_size = 4096};
}

Constraints reader(std::uint32_t camping) {
  return {.usage = {Usage::CpuRead}, .camping = camping, .min_size = 4096};
}

void write_byte(const Buffer& buffer, int value) {
  const Mapping mapping = must(Mapping::map(buffer));
  must(mapping.begin_access());
  mapping.bytes().back() = static_cast<std::byte>(value);
  must(mapping.end_access());
}

int read_byte(const Buffer& buffer) {
  const Mapping mapping = must(Mapping::map(buffer));
  must(mapping.begin_access());
  const int value = static_cast<int>(mapping.bytes().back());
  must(mapping.end_access());
  return value;
}

Fault failure_of(Node& node) {
  Outcome<> status;
  while ((status = node.status()))
    if (!must(wait_for(node.fd(), POLLIN, in_time()))) throw std::runtime_error("it never failed");
  return status.error();
}

Token child_of(Token& parent, Rights mask) {
  return std::move(must(parent.duplicate_sync({&mask, 1}, in_time()))[0]);
}

Allocator connect_when_up(const std::string& socket_path) {
  const Instant deadline = in_time();
  while (!Allocator::connect(socket_path) && monotonic_now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return must(Allocator::connect(socket_path));
}

Child::Child(std::vector<int> keep, const std::function<void()>& body) : pid_(fork()) {
  if (pid_ < 0) throw std::runtime_error("cannot fork");
  if (pid_ > 0) return;
  close_all_but(std::move(keep));
  try {
    body();
  } catch (const std::exception& error) {
    fmt::print(stderr, "child: {}\n", error.what());
    _exit(1);
  }
  _exit(0);
}

void Child::kill() {
  if (pid_ == 0) return;
  ::kill(pid_, SIGKILL);
  wait();
}

int Child::wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void ServiceTest::start(const ServeOptions& options,
                        const std::function<std::vector<std::unique_ptr<Heap>>()>& heaps) {
  service_.reset();
  OwnedFd listener = must(listen_for_packets(socket_path()));
  OwnedFd log_end;
  std::tie(log_pipe_, log_end) = make_pipe();
  service_.emplace(std::vector{listener.get(), log_end.get()}, [&] {
    dup2(log_end.get(), STDERR_FILENO);
    std::vector<std::unique_ptr<Heap>> opened = heaps ? heaps() : decltype(opened)();
    if (opened.empty()) opened.push_back(make_memfd_heap());
    const auto service = must(service::Service::create(options, std::move(opened)));
    must(service->run(std::move(listener), eventfd(0, 0)));
  });
  allocator_ = connect();
}

View ServiceTest::join(Token token, std::optional<Constraints> constraints,
                       std::string_view label) {
  View view = bind(std::move(token));
  if (!label.empty()) must(view.set_label(label));
  must(view.set_constraints(std::move(constraints)));
  return view;
}

View ServiceTest::alone(Constraints constraints) {
  View view = must(allocator().allocate_non_shared());
  must(view.set_constraints(std::move(constraints)));
  return view;
}

Child ServiceTest::join_from_process(Token token, const Constraints& constraints,
                                     std::string_view label) {
  auto [joined, joining] = make_pipe();
  Child child({token.fd(), joining.get()}, [&, &done = joining] {
    View view = must(connect().bind(std::move(token)));
    if (!label.empty()) must(view.set_label(label));
    must(view.set_constraints(constraints));
    std::ignore = view.sync(in_time());
    done.reset();
    pause();
  });
  joining.reset();
  EXPECT_TRUE(must(wait_for(joined.get(), 0, in_time())));
  return child;
}

const std::string& ServiceTest::log(std::string_view awaited) {
  listing();
  std::array<char, 4096> block{};
  do {
    for (ssize_t size = 0; (size = read(log_pipe_.get(), block.data(), block.size())) > 0;)
      log_.append(block.data(), size);
  } while (!has(log_, awaited) && must(wait_for(log_pipe_.get(), POLLIN, in_time())));
  return log_;
}

}  // namespace steadylight::buffers
