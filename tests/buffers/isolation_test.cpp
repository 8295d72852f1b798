// What one client does must not reach the others.

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>

#include "base/unix_socket.h"
#include "buffers/service/service.h"
#include "buffers/solver/formats.h"
#include "harness.h"

namespace steadylight::buffers {
namespace {

/// Linux caps the descriptors that an unprivileged user has in flight at its limit on open files.
class UnreadBuffers : public ServiceTest {
 protected:
  UnreadBuffers() {
    start({}, [] {
      const rlimit files{1024, 1024};
      const uid_t otherwise_unused = 1'000'000 + getpid() % 1000;
      if (setrlimit(RLIMIT_NOFILE, &files) != 0) throw std::runtime_error("setrlimit");
      if (getuid() == 0 && setuid(otherwise_unused) != 0 && setuid(65533) != 0)
        throw std::runtime_error("setuid");
      return std::vector<std::unique_ptr<Heap>>();
    });
  }

  /// Views of one collection that is allocated, none of which has read anything.
  std::vector<View> deaf_views(std::size_t count, std::uint32_t buffers = 64) {
    Token root = new_root();
    std::vector<View> views;
    for (Token& token : must(root.duplicate_sync(std::vector(count, kSameRights), in_time())))
      views.push_back(join(std::move(token), reader(0)));
    View counter = join(std::move(root), Constraints{.usage = {Usage::None}, .min_count = buffers});
    must(counter.wait(in_time()));
    must(counter.close());
    return views;
  }

  /// A process that does `misdeed`, and then stays.
  Child hang_after(const std::function<std::vector<View>()>& misdeed) {
    auto [done, doing] = must(make_packet_pair());
    Child child({doing.get()}, [&, &end = doing] {
      std::construct_at(&allocator(), connect());  // The inherited descriptor is closed.
      const std::vector<View> kept = misdeed();
      listing();
      must(send_packet(end.get(), wire::encode(wire::Request{})));
      pause();
    });
    doing.reset();
    must(wait_for(done.get(), POLLIN, in_time()));
    std::array<std::byte, 64> packet{};
    EXPECT_EQ(must(receive_packet(done.get(), packet)).state, Transfer::Done);
    return child;
  }
};

TEST_F(UnreadBuffers, OfOneClientFailNobodyElse) {
  const Child deaf = hang_after([&] { return deaf_views(40); });
  EXPECT_EQ(verdict(alone(writer(64)).wait(in_time())), "ok");
}

TEST_F(UnreadBuffers, StillCountOnceTheirViewsAreDropped) {
  const Child deaf = hang_after([&] {
    std::vector<View> kept;
    View owner = alone(writer(64));
    for (int round = 0; round < 40; ++round) {
      Token late = must(owner.attach_token());
      must(owner.sync(in_time()));
      View& view = kept.emplace_back(join(std::move(late), reader(0)));
      must(send_packet(view.fd(), wire::encode(wire::Request{.body = wire::AskForBuffers{}})));
      must(view.set_constraints(reader()));  // A second time, so the service drops the view.
      must(wait_for(view.fd(), 0, in_time()));
    }
    return kept;
  });
  EXPECT_EQ(verdict(alone(writer(64)).wait(in_time())), "ok");
}

TEST_F(UnreadBuffers, OfManyClientsFailNobodyElse) {
  std::vector<Child> deaf;
  while (deaf.size() < 20) deaf.push_back(hang_after([&] { return deaf_views(8, 8); }));
  EXPECT_EQ(verdict(alone(writer(64)).wait(in_time())), "ok");
}

TEST_F(UnreadBuffers, ComeInAnyOrderAndByEveryCall) {
  std::vector<View> views = deaf_views(40);
  must(views[30].check(in_time()));
  EXPECT_EQ(must(views[30].take()).buffers.size(), 64);
  Outcome<Allocation> polled;
  do {
    ASSERT_TRUE(must(wait_for(views[20].fd(), POLLIN, in_time())));
  } while (verdict(polled = views[20].take()) == "unavailable");
  EXPECT_EQ(must(std::move(polled)).buffers.size(), 64);
  for (std::size_t index = 20; index-- > 0;)
    EXPECT_EQ(must(views[index].wait(in_time())).buffers.size(), 64);
}

TEST(Accounts, AUserHasFourSharesAndAPidIsOnlyItsUsersOwn) {
  service::Accounts accounts({.buffers = 10});
  const auto spend = [&](pid_t process, uid_t user) {
    return accounts.charge(ucred{process, user, 0}, {.buffers = 10});
  };
  std::vector<service::Charge> held;
  held.reserve(4);
  for (pid_t process = 0; process < 4; ++process) held.push_back(must(spend(process, 7)));
  EXPECT_EQ(spend(0, 7).error().message, "process 0 is at its limit of 10 buffers");
  EXPECT_EQ(spend(4, 7).error().message, "user 7 is at its limit of 40 buffers");
  EXPECT_EQ(verdict(spend(0, 8)), "ok");
  held.pop_back();
  EXPECT_EQ(verdict(spend(4, 7)), "ok");
  held.clear();
  EXPECT_TRUE(accounts.balances().empty());
}

/// A service in this process, so that its turns can be counted.
class Turns : public testing::Test {
 protected:
  Turns() {
    std::vector<std::unique_ptr<Heap>> heaps;
    heaps.push_back(make_memfd_heap());
    service_ = must(service::Service::create({}, std::move(heaps)));
    const OwnedFd listener = must(listen_for_packets(folder_.path("socket")));
    allocator_ = must(Allocator::connect(folder_.path("socket")));
    service_->add_client(must(accept_connection(listener.get())));
  }

  bool turn() { return must(service_->step(false)); }
  void serve_all() {
    while (turn()) continue;
  }
  View join(Token token, const Constraints& constraints) {
    serve_all();
    View view = must(allocator_->bind(std::move(token)));
    must(view.set_constraints(constraints));
    return view;
  }

  /// The root of a wide tree in which only the last of 64 combinations works.
  View start_long_search() {
    Constraints wide = reader(0);
    for (const FormatPair pair : pairs_with_layout().first(32))
      wide.images.push_back({pair.format, pair.modifier, {ColorSpace::Srgb}});
    Token root = must(allocator_->allocate_shared());
    for (int index = 0; index < 200; ++index) must(join(must(root.duplicate()), wide).close());
    Group group = must(root.create_group());
    for (int index = 0; index < 64; ++index)
      must(join(must(group.create_child()), reader(index < 63 ? 99 : 0)).close());
    must(group.all_children_present());
    must(group.close());
    View view = join(std::move(root), writer());
    for (int index = 0; index < 3; ++index) turn();
    return view;
  }

  test::ScratchFolder folder_;
  std::unique_ptr<service::Service> service_;
  std::optional<Allocator> allocator_;
};

TEST_F(Turns, ALongSearchLetsOthersGoFirst) {
  View slow = start_long_search();
  View quick = must(allocator_->allocate_non_shared());
  must(quick.set_constraints(writer()));
  for (int index = 0; index < 2; ++index) turn();
  EXPECT_EQ(verdict(quick.take()), "ok");
  EXPECT_EQ(verdict(slow.take()), "unavailable");
  EXPECT_TRUE(has(service_->listing(), ": negotiating\n"));
  must(slow.set_label(std::string(60, 'n')));
  serve_all();
  EXPECT_EQ(verdict(slow.take()), "ok");
}

TEST_F(Turns, AFailureEndsALongSearch) {
  start_long_search();
  for (int index = 0; index < 2; ++index) turn();
  EXPECT_EQ(service_->listing(), "");
  EXPECT_FALSE(turn());
}

}  // namespace
}  // namespace steadylight::buffers
