#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/unix_socket.h"
#include "harness.h"

namespace steadylight::buffers {
namespace {

using Tokens = ServiceTest;
using Closing = ServiceTest;

TEST_F(Tokens, B1_SharedGivesATokenAndNonSharedAView) {
  Token root = new_root();
  must(root.sync(in_time()));
  EXPECT_TRUE(must(allocator().validate(root, in_time())));
  View view = alone(writer(2));
  EXPECT_EQ(must(view.wait(in_time())).buffers.size(), 2U);
  EXPECT_FALSE(must(allocator().validate(Token(OwnedFd(dup(view.fd()))), in_time())));
}

TEST_F(Tokens, B2_DuplicateSyncMakesUpTo64ReadyTokens) {
  Token root = new_root();
  for (const Token& token : must(root.duplicate_sync(std::vector(64, kReadOnly), in_time())))
    EXPECT_TRUE(must(allocator().validate(token, in_time())));
  Token other = new_root();
  EXPECT_EQ(verdict(other.duplicate_sync(std::vector(200, kReadOnly), in_time())), "invalid_args");
}

TEST_F(Tokens, B3_ASyncOnTheParentItsViewOrTheChildMakesTheChildKnown) {
  Token root = new_root();
  const Token first = must(root.duplicate());
  must(root.sync(in_time()));
  EXPECT_TRUE(must(allocator().validate(first, in_time())));
  Token second = must(root.duplicate());
  must(second.sync(in_time()));
  EXPECT_TRUE(must(allocator().validate(second, in_time())));
  const Token third = must(root.duplicate());
  View view = bind(std::move(root));
  must(view.request_sync());
  while (!must(view.synced())) ASSERT_TRUE(must(wait_for(view.fd(), POLLIN, in_time())));
  EXPECT_TRUE(must(allocator().validate(third, in_time())));
}

TEST_F(Tokens, B4_BindHandlesWhatIsQueuedOnTheTokenFirst) {
  listing();
  kill(service().pid(), SIGSTOP);
  Token root = new_root();
  std::vector<Token> children;
  children.reserve(40);
  while (children.size() < 40) children.push_back(must(root.duplicate()));
  View view = join(std::move(root), writer());
  kill(service().pid(), SIGCONT);
  EXPECT_EQ(verdict(view.check(in_time())), "unavailable");
  for (Token& child : children) must(child.close());
  EXPECT_EQ(verdict(view.wait(in_time())), "ok");
}

TEST_F(Tokens, B4_AnUnknownTokenFailsOnlyTheNewView) {
  View view = bind(Token(must(make_packet_pair()).first));
  EXPECT_EQ(verdict(view.wait(in_time())), "not_found");
  EXPECT_EQ(verdict(alone(writer()).wait(in_time())), "ok");
}

TEST_F(Tokens, B5_AFalseTokenIsNotValidAndItsSyncTimesOut) {
  auto [silent, end] = must(make_packet_pair());
  Token token(std::move(end));
  EXPECT_FALSE(must(allocator().validate(token, in_time())));
  EXPECT_EQ(verdict(token.sync(monotonic_now() + std::chrono::milliseconds(5))), "timed_out");
  EXPECT_FALSE(must(allocator().validate(Token(OwnedFd(open("/dev/null", O_RDONLY))), in_time())));
}

TEST_F(Tokens, B6_RightsNeverGrow) {
  Token root = new_root();
  Token child = child_of(root, kReadOnly);
  View grandchild = join(child_of(child, kSameRights), writer());
  must(child.close());
  View top = join(std::move(root), writer());
  EXPECT_EQ(must(grandchild.wait(in_time())).buffers[0].access, Access::Read);
  EXPECT_EQ(must(top.wait(in_time())).buffers[0].access, Access::ReadWrite);
}

TEST_F(Tokens, B6_AMaskMustKeepRead) {
  for (const Rights mask : {Rights{}, Rights{Right::Write}}) {
    Token root = new_root();
    const Token child = must(root.duplicate(mask));
    EXPECT_EQ(failure_of(root).code, Code::InvalidArgs);
  }
}

TEST_F(Tokens, B7_NullConstraintsAndUsageNoneGetSettingsButNoBuffers) {
  Token root = new_root();
  View watcher = join(child_of(root), std::nullopt);
  View adviser = join(child_of(root), Constraints{.usage = {Usage::None}, .min_count = 5});
  const View top = join(std::move(root), writer());
  for (View* view : {&watcher, &adviser}) {
    const Allocation allocation = must(view->wait(in_time()));
    EXPECT_EQ(allocation.settings.count, 5U);
    EXPECT_TRUE(allocation.buffers.empty());
  }
}

TEST_F(Tokens, B8_AllocationWaitsForTokensViewsAndGroupsButNotJoiners) {
  Token root = new_root();
  Token token = child_of(root);
  Group group = must(root.create_group());
  Token choice = must(group.create_child());
  must(choice.close());
  View top = join(std::move(root), writer());
  const Token joiner = must(top.attach_token());
  EXPECT_EQ(verdict(top.check(in_time())), "unavailable");
  View view = bind(std::move(token));
  EXPECT_EQ(verdict(view.check(in_time())), "unavailable");
  must(view.set_constraints(reader()));
  EXPECT_EQ(verdict(view.check(in_time())), "unavailable");
  must(group.all_children_present());
  EXPECT_EQ(verdict(top.wait(in_time())), "ok");
}

TEST_F(Tokens, B9_TwoProcessesGetTheSameBufferAtEachIndex) {
  Token root = new_root();
  Token token = child_of(root);
  View view = join(std::move(root), reader());
  EXPECT_EQ(verdict(view.take()), "unavailable");
  EXPECT_EQ(verdict(view.wait(monotonic_now())), "timed_out");
  Child other({token.fd()}, [&] {
    View theirs = must(connect().bind(std::move(token)));
    must(theirs.set_constraints(writer(2)));
    int value = 10;
    for (const Buffer& buffer : must(theirs.wait(in_time())).buffers) write_byte(buffer, value++);
    must(theirs.close());
  });
  ASSERT_EQ(other.wait(), 0);
  ASSERT_TRUE(must(wait_for(view.fd(), POLLIN, in_time())));
  const Allocation allocation = must(view.take());
  ASSERT_EQ(allocation.buffers.size(), 3U);
  for (int index = 0; index < 3; ++index)
    EXPECT_EQ(read_byte(allocation.buffers[index]), 10 + index);
  EXPECT_EQ(verdict(view.check(in_time())), "ok");
}

TEST_F(Tokens, B10_BuffersAreZeroedWholePagesAndWritableOnlyForWriters) {
  Token root = new_root();
  View reading = join(child_of(root), Constraints{.usage = {Usage::CpuRead}, .min_size = 5000});
  View writing = join(std::move(root), writer());
  const Buffer mine = std::move(must(writing.wait(in_time())).buffers[0]);
  const Buffer theirs = std::move(must(reading.wait(in_time())).buffers[0]);
  const long page = sysconf(_SC_PAGESIZE);
  EXPECT_EQ(mine.size, 5000U);
  EXPECT_EQ(lseek(mine.fd.get(), 0, SEEK_END), (5000 + page - 1) / page * page);
  EXPECT_EQ(std::ranges::count(must(Mapping::map(mine)).bytes(), std::byte{0}), 5000);
  EXPECT_EQ(fcntl(mine.fd.get(), F_GETFL) & O_ACCMODE, O_RDWR);
  EXPECT_EQ(fcntl(theirs.fd.get(), F_GETFL) & O_ACCMODE, O_RDONLY);
}

TEST_F(Closing, B11_ConstraintsCountAfterACleanExitAndChildrenStay) {
  Token root = new_root();
  Token middle = child_of(root);
  Token leaf = child_of(middle);
  must(middle.close());
  must(join(child_of(root), reader(3)).close());
  View top = join(std::move(root), writer());
  EXPECT_EQ(verdict(top.check(in_time())), "unavailable");
  View bottom = join(std::move(leaf), reader());
  EXPECT_EQ(must(bottom.wait(in_time())).settings.count, 5U);
}

TEST_F(Closing, B12_AKilledProcessFailsItsNode) {
  Token root = new_root();
  Child other = join_from_process(child_of(root), reader(), "camera");
  View view = join(std::move(root), writer());
  must(view.wait(in_time()));
  other.kill();
  const Fault fault = failure_of(view);
  EXPECT_EQ(fault.code, Code::PeerClosed);
  EXPECT_EQ(fault.origin, "camera");
}

TEST_F(Closing, B12_SecondConstraintsOrARequestAfterCloseFailTheNode) {
  View view = alone(writer());
  must(view.set_constraints(writer()));
  EXPECT_EQ(failure_of(view).code, Code::BadState);
  Token root = new_root();
  Token child = child_of(root);
  Token copy(OwnedFd(dup(child.fd())));
  must(child.close());
  EXPECT_EQ(verdict(child.set_dispensable()), "bad_state");
  must(copy.set_dispensable());
  EXPECT_TRUE(has(failure_of(root).message, "after closing"));
}

TEST_F(Closing, B13_FailureSpreadsUpAndDownWithTheNameOfTheFirst) {
  Token root = new_root();
  Token sibling = child_of(root);
  Token victim = child_of(root);
  Token below = child_of(victim);
  join_from_process(std::move(victim), reader(), "gpu").kill();
  for (Token* token : {&root, &sibling, &below}) {
    const Fault fault = failure_of(*token);
    EXPECT_EQ(fault.origin, "gpu");
    EXPECT_EQ(fault.message, "gpu failed: it disconnected without closing");
  }
  EXPECT_EQ(listing(), "");
}

TEST_F(Closing, B14_ADispensableNodeFailsItsParentOnlyBeforeTheAllocation) {
  for (const bool allocated : {false, true}) {
    Token root = new_root();
    Token spare = child_of(root);
    must(spare.set_dispensable());
    must(spare.set_dispensable());
    View below = join(child_of(spare), reader());
    Child other = join_from_process(std::move(spare), reader(2));
    View top = bind(std::move(root));
    must(top.sync(in_time()));
    if (allocated) {
      must(top.set_constraints(writer()));
      EXPECT_EQ(must(top.wait(in_time())).settings.count, 4U);
    }
    other.kill();
    EXPECT_EQ(failure_of(below).code, Code::PeerClosed);
    EXPECT_EQ(verdict(top.sync(in_time())), allocated ? "ok" : "peer_closed");
  }
}

TEST_F(Closing, B15_ACollectionOrSubtreeEndsWithItsLastNode) {
  Token root = new_root();
  Token spare = child_of(root);
  must(spare.set_dispensable());
  must(join(std::move(spare), reader(), "spare").close());
  EXPECT_TRUE(has(listing(), "spare: closed"));
  View top = join(std::move(root), writer());
  EXPECT_EQ(must(top.wait(in_time())).settings.count, 2U);
  EXPECT_FALSE(has(listing(), "spare"));

  Token late = must(top.attach_token());
  must(late.sync(in_time()));
  View joiner = join(std::move(late), reader(), "joiner");
  must(joiner.wait(in_time()));
  must(top.close());
  EXPECT_TRUE(has(listing(), "joiner: access read"));
  must(joiner.close());
  listing();
  EXPECT_EQ(listing(), "");
}

TEST_F(Closing, B16_ATrackerHangsUpWhenFewEnoughBuffersExist) {
  View view = alone(writer(3));
  LifetimeTracker three = must(LifetimeTracker::create());
  LifetimeTracker one = must(LifetimeTracker::create());
  LifetimeTracker none = must(LifetimeTracker::create());
  must(view.track_lifetime(three, 3));
  must(view.track_lifetime(one, 1));
  must(view.track_lifetime(none, 0));
  std::vector<Buffer> buffers = must(view.wait(in_time())).buffers;
  EXPECT_EQ(verdict(three.wait(in_time())), "ok");
  must(view.close());
  buffers.pop_back();
  EXPECT_TRUE(has(listing(), "ended, but 2 of its buffers"));
  EXPECT_EQ(verdict(one.wait(monotonic_now())), "timed_out");
  buffers.pop_back();
  EXPECT_EQ(verdict(one.wait(in_time())), "ok");
  EXPECT_EQ(verdict(none.wait(monotonic_now())), "timed_out");
  buffers.clear();
  EXPECT_EQ(verdict(none.wait(in_time())), "ok");
}

TEST_F(Closing, B16_OneTrackerServesSeveralViewsAndAFailedOneLetsGoAtOnce) {
  LifetimeTracker tracker = must(LifetimeTracker::create());
  View good = alone(writer());
  View bad = must(allocator().allocate_non_shared());
  must(good.track_lifetime(tracker));
  must(bad.track_lifetime(tracker));
  must(bad.set_constraints(writer(65)));
  EXPECT_EQ(failure_of(bad).code, Code::NotSupported);
  EXPECT_EQ(verdict(tracker.wait(monotonic_now())), "timed_out");
  must(good.close());
  EXPECT_EQ(verdict(tracker.wait(in_time())), "ok");
}

}  // namespace
}  // namespace steadylight::buffers
