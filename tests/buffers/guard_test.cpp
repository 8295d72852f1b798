#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "base/file.h"
#include "base/unix_socket.h"
#include "buffers/heaps/memfd.h"
#include "buffers/wire/messages.h"
#include "harness.h"
#include "support/program.h"

namespace steadylight::buffers {
namespace {

using Guards = ServiceTest;
using Linux = ServiceTest;

void send_raw(int socket, const wire::RequestBody& body, const std::vector<int>& fds = {}) {
  must(send_packet(socket, wire::encode(wire::Request{.body = body}), fds));
}

TEST_F(Guards, B50_ATreeIsLimitedInSizeDepthAndGroupChildren) {
  Token wide = new_root();
  for (int nodes = 1; nodes < 1024; ++nodes) must(child_of(wide).close());
  EXPECT_EQ(verdict(wide.duplicate_sync({&kSameRights, 1}, in_time())), "invalid_args");

  Token deep = new_root();
  for (int depth = 1; depth < 256; ++depth) must(std::exchange(deep, child_of(deep)).close());
  EXPECT_EQ(verdict(deep.duplicate_sync({&kSameRights, 1}, in_time())), "invalid_args");

  Token root = new_root();
  Group group = must(root.create_group());
  const auto children = must(group.create_children_sync(std::vector(64, kSameRights), in_time()));
  EXPECT_EQ(verdict(group.create_children_sync({&kSameRights, 1}, in_time())), "invalid_args");
}

TEST_F(Guards, B50_NamesAndColourSpaceListsAreLimited) {
  Token root = new_root();
  must(root.set_name(0, std::string(64, 'n')));
  must(root.sync(in_time()));
  must(root.set_label(std::string(65, 'n')));
  EXPECT_EQ(failure_of(root).code, Code::InvalidArgs);
  View view = alone(
      {.usage = {Usage::CpuRead}, .images = {{.color_spaces = std::vector(33, ColorSpace::Srgb)}}});
  EXPECT_TRUE(has(failure_of(view).message, "at most 32 colour spaces"));
}

TEST_F(Guards, B50_PolicyBarsAUserFromAHeap) {
  start({.grants = {{"system", getuid() + 1}}});
  EXPECT_EQ(verdict(alone(writer()).wait(in_time())), "access_denied");
  start({.grants = {{"system", getuid() + 1}, {"system", getuid()}}});
  EXPECT_EQ(verdict(alone(writer()).wait(in_time())), "ok");
}

TEST_F(Guards, MemoryCountsAgainstAClientUntilNobodyHoldsIt) {
  start({.limits = {.buffers = 4, .bytes = 1 << 20}});
  EXPECT_EQ(verdict(alone(writer(5)).wait(in_time())), "no_memory");
  const Constraints large{.usage = {Usage::CpuWrite}, .camping = 1, .min_size = 1 << 20};
  std::optional<Allocation> held = must(alone(large).wait(in_time()));
  EXPECT_EQ(verdict(alone(writer()).wait(in_time())), "no_memory");
  Child other({}, [&] {
    View view = must(connect().allocate_non_shared());
    must(view.set_constraints(large));
    must(view.wait(in_time()));
  });
  EXPECT_EQ(other.wait(), 0);
  held.reset();
  EXPECT_EQ(verdict(alone(large).wait(in_time())), "ok");
}

TEST_F(Guards, NodesAreLimitedForEachClient) {
  start({.limits = {.nodes = 4}});
  View kept = alone(writer());
  Token root = new_root();
  const Token child = child_of(root);
  EXPECT_EQ(verdict(new_root().sync(in_time())), "no_memory");
  EXPECT_EQ(verdict(root.duplicate_sync({&kSameRights, 1}, in_time())), "no_memory");
  EXPECT_EQ(verdict(kept.wait(in_time())), "ok");
}

TEST_F(Guards, AClientThatReadsNothingIsCutOffAndStallsNobody) {
  Token root = new_root();
  Token deaf = child_of(root);
  const std::vector<std::byte> sync = wire::encode(wire::Request{.body = wire::Sync{}});
  while (must(send_packet(deaf.fd(), sync)) != Transfer::Closed)
    ASSERT_EQ(verdict(alone(writer()).wait(in_time())), "ok");
  EXPECT_TRUE(has(failure_of(root).message, "does not read its replies"));
}

TEST_F(Guards, AMalformedPacketFailsOnlyItsOwnCollection) {
  View bystander = alone(writer());
  const std::vector<std::byte> sync = wire::encode(wire::Request{.body = wire::Sync{}});
  const auto refusal_of = [&](std::vector<std::byte> packet, const std::vector<int>& fds = {}) {
    Token root = new_root();
    must(send_packet(root.fd(), packet, fds));
    return failure_of(root).message;
  };
  std::vector<std::byte> newer = sync;
  newer[0] = std::byte{99};
  EXPECT_TRUE(has(refusal_of(newer), "version 99"));
  EXPECT_TRUE(has(refusal_of({sync.begin(), sync.end() - 1}), "malformed"));
  EXPECT_TRUE(has(refusal_of(sync, {STDERR_FILENO}), "number of descriptors"));
  EXPECT_TRUE(has(refusal_of(std::vector<std::byte>(wire::kMaxRequestBytes + 1)), "has over"));
  EXPECT_EQ(verdict(bystander.check(in_time())), "ok");
}

TEST_F(Linux, B60_AKnownSocketIsRefusedAndStrayCopiesDieAtBind) {
  Token root = new_root();
  Token child = child_of(root);
  Token stray(OwnedFd(dup(child.fd())));
  View view = bind(std::move(child));
  must(view.sync(in_time()));
  EXPECT_EQ(failure_of(stray).code, Code::PeerClosed);
  EXPECT_FALSE(must(allocator().validate(stray, in_time())));
  EXPECT_EQ(verdict(view.sync(in_time())), "ok");

  const auto pair = must(make_packet_pair());
  send_raw(root.fd(), wire::AddTokens{{kSameRights}}, {pair.first.get(), view.fd()});
  EXPECT_TRUE(has(failure_of(root).message, "a node already"));
}

TEST_F(Linux, B61_ANodeLivesUntilItsLastCopyClosesAndNoneSurvivesExec) {
  Token root = new_root();
  std::optional<Token> child = child_of(root);
  Child holder({child->fd()}, [] { pause(); });
  EXPECT_EQ(fcntl(child->fd(), F_GETFD), FD_CLOEXEC);
  child.reset();
  EXPECT_TRUE(has(listing(), "\n    token"));
  holder.kill();
  EXPECT_EQ(failure_of(root).code, Code::PeerClosed);
  const Allocation most = must(alone(writer(64)).wait(in_time()));
  EXPECT_EQ(fcntl(most.buffers.at(63).fd.get(), F_GETFD), FD_CLOEXEC);
}

TEST_F(Linux, B62_ACloseWithUnreadRepliesIsStillClean) {
  Token root = new_root();
  View leaver = join(child_of(root), reader());
  View stayer = join(std::move(root), writer());
  must(stayer.wait(in_time()));
  must(stayer.sync(in_time()));
  kill(service().pid(), SIGSTOP);
  must(leaver.close());
  kill(service().pid(), SIGCONT);
  EXPECT_TRUE(has(listing(), "closed"));
  EXPECT_EQ(verdict(stayer.sync(in_time())), "ok");
}

TEST_F(Linux, B63_NobodyResizesAMemfdAndAReaderCannotWrite) {
  const Buffer mine = std::move(must(alone(writer()).wait(in_time())).buffers[0]);
  EXPECT_NE(ftruncate(mine.fd.get(), 0), 0);
  EXPECT_NE(ftruncate(mine.fd.get(), 1 << 20), 0);
  EXPECT_NE(fcntl(mine.fd.get(), F_ADD_SEALS, F_SEAL_WRITE), 0);
  Buffer theirs = std::move(must(alone(reader()).wait(in_time())).buffers[0]);
  EXPECT_EQ(read_byte(theirs), 0);
  theirs.access = Access::ReadWrite;
  EXPECT_EQ(verdict(Mapping::map(theirs)), "access_denied");
  struct stat file{};
  ASSERT_EQ(fstat(theirs.fd.get(), &file), 0);
  EXPECT_EQ(file.st_mode & 0777, 0600U);
}

TEST_F(Linux, B64_ABufferExistsWhileMappedOrInFlight) {
  View view = alone(writer(2));
  LifetimeTracker tracker = must(LifetimeTracker::create());
  must(view.track_lifetime(tracker));
  std::vector<Buffer> buffers = must(view.wait(in_time())).buffers;
  must(view.close());
  std::optional<Mapping> mapping = must(Mapping::map(buffers[0]));
  auto [sender, receiver] = must(make_packet_pair());
  send_raw(sender.get(), wire::Sync{}, {buffers[1].fd.get()});
  buffers.clear();
  EXPECT_TRUE(has(listing(), "ended, but 2 of"));
  mapping.reset();
  EXPECT_TRUE(has(listing(), "ended, but 1 of"));
  EXPECT_EQ(verdict(tracker.wait(monotonic_now())), "timed_out");
  receiver.reset();
  EXPECT_EQ(verdict(tracker.wait(in_time())), "ok");
}

TEST(Commands, B51_ServeListAndBuffersThatOutliveTheService) {
  const test::ScratchFolder folder;
  const std::string socket = folder.path("socket");
  const std::vector<std::string> list = {"buffers", "list", "--socket", socket};
  EXPECT_TRUE(has(test::run_program(list).err, "buffers serve"));
  test::Process service({test::program_path(), "buffers", "serve", "--socket", socket});
  Allocator allocator = connect_when_up(socket);
  EXPECT_EQ(test::run_program(list).out, "no collections\n");
  EXPECT_EQ(test::run_program({"buffers", "serve", "--socket", socket}).status, 1);

  const test::Outcome example = test::Process({BUFFERS_EXAMPLE, socket}).wait();
  EXPECT_EQ(example.status, 0) << example.err;
  EXPECT_TRUE(has(example.out, "frame 5"));

  View view = must(allocator.allocate_non_shared());
  must(view.set_name(1, "map"));
  must(view.set_label("painter"));
  must(view.sync(in_time()));
  EXPECT_TRUE(has(test::run_program(list).out, "map: waiting for painter (view)\n"));
  must(view.set_constraints(writer(2)));
  const Allocation allocation = must(view.wait(in_time()));
  EXPECT_EQ(test::run_program(list).out,
            fmt::format("map: 2 buffers of 4096 bytes from heap system, domain cpu\n"
                        "  view painter: access read_write, process {0}\n"
                        "process {0} is charged for {1} bytes in 2 buffers\n",
                        getpid(), 2 * whole_pages(4096)));
  kill(service.pid(), SIGTERM);
  EXPECT_EQ(service.wait().status, 0);
  EXPECT_NE(access(socket.c_str(), F_OK), 0);
  EXPECT_EQ(failure_of(view).code, Code::PeerClosed);
  write_byte(allocation.buffers[1], 9);
  EXPECT_EQ(read_byte(allocation.buffers[1]), 9);
}

TEST(Commands, RunStartsTheServiceForAnAppThatAsks) {
  const test::ScratchFolder folder;
  const std::string app = folder.write(
      "app.toml",
      fmt::format("[design]\nfile = '{}'\nroot = '#gauge'\n[buffers]\nsocket = 'pool'\n",
                  test::source_path("examples/speedometer/design.json")));
  test::Process run(
      {test::program_path(), "run", app, "--output", "virtual", "--socket", folder.path("status")});
  connect_when_up(folder.path("pool"));
  const test::Outcome example = test::Process({BUFFERS_EXAMPLE, folder.path("pool")}).wait();
  EXPECT_EQ(example.status, 0) << example.err << run.errors();
  kill(run.pid(), SIGTERM);
  EXPECT_EQ(run.wait().status, 0);
  EXPECT_EQ(verdict(Allocator::connect(folder.path("pool"))), "unavailable");
}

class Kills : public ServiceTest {
 protected:
  /// Uses every kind of node, and kills itself before step `fatal_step`, if it gets that far.
  void participate(Token token, int fatal_step) {
    const auto step = [&](auto outcome) {
      if (fatal_step-- == 0 || !outcome) raise(SIGKILL);
      return must(std::move(outcome));
    };
    Allocator own = step(Allocator::connect(socket_path()));
    Group group = step(token.create_group());
    std::vector<Token> choices =
        step(group.create_children_sync(std::vector(2, kReadOnly), in_time()));
    step(group.all_children_present());
    step(choices[0].set_dispensable());
    View chosen = step(own.bind(std::move(choices[0])));
    step(chosen.set_constraints(reader()));
    step(choices[1].close());
    View view = step(own.bind(std::move(token)));
    const LifetimeTracker tracker = step(LifetimeTracker::create());
    step(view.track_lifetime(tracker));
    Token late = step(view.attach_token());
    step(view.set_constraints(writer()));
    step(late.ref(in_time()));
    const Allocation allocation = step(view.wait(in_time()));
    const Mapping mapping = step(Mapping::map(allocation.buffers[0]));
    View joiner = step(own.bind(std::move(late)));
    step(joiner.set_constraints(reader(0)));
    step(joiner.wait(in_time()));
    step(view.close());
    raise(SIGKILL);
  }

  void play_round(std::mt19937& random) {
    Token root = new_root();
    Token token = child_of(root);
    if (random() % 2 == 0) must(token.set_dispensable());
    LifetimeTracker tracker = must(LifetimeTracker::create());
    View view = join(std::move(root), writer());
    must(view.track_lifetime(tracker));
    const int fatal_step = static_cast<int>(random() % 21);
    const bool from_outside = random() % 2 == 0;
    Child client({token.fd()},
                 [&] { participate(std::move(token), from_outside ? -1 : fatal_step); });
    std::move(token).into_fd();
    if (from_outside) {
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 1500));
      client.kill();
    } else {
      ASSERT_EQ(client.wait(), 128 + SIGKILL);
    }
    std::ignore = view.close();
    must(tracker.wait(in_time()));
  }

  /// The service's open descriptors and its private memory in KiB, once it has no more to do.
  std::pair<long, long> footprint() {
    listing();
    Allocator probe = connect();
    EXPECT_EQ(must(probe.list(in_time())), "");
    const std::string folder = fmt::format("/proc/{}/", service().pid());
    const std::string status = must(read_file(folder + "status", 1 << 16));
    return {std::distance(std::filesystem::directory_iterator(folder + "fd"), {}),
            std::stol(status.substr(status.find("RssAnon:") + 8))};
  }
};

// BUFFER_KILL_ROUNDS=10000 runs it whole.
TEST_F(Kills, ClientsKilledAtRandomPointsLeakNothing) {
  const char* wanted = std::getenv("BUFFER_KILL_ROUNDS");
  const int rounds = wanted ? std::stoi(wanted) : 2000;
  std::mt19937 random(1);
  const long fds_at_start = footprint().first;
  for (int round = 0; round < 200; ++round) play_round(random);
  const long warm_kib = footprint().second;
  for (int round = 0; round < rounds; ++round) play_round(random);
  const auto [fds, kib] = footprint();
  fmt::print("{} rounds: descriptors {} -> {}, memory {} -> {} KiB\n", rounds, fds_at_start, fds,
             warm_kib, kib);
  EXPECT_EQ(fds, fds_at_start);
#ifndef __SANITIZE_ADDRESS__  // It holds freed memory back.
  EXPECT_LE(kib, warm_kib + 32);
#endif
}

}  // namespace
}  // namespace steadylight::buffers
