// The hub with a real buffer service. Its clock is the real one, but the tests say when frames are.
#include "app/surfaces/hub.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "render/drawing.h"
#include "support/expectations.h"
#include "surfaces/surface_app.h"

namespace steadylight::test {
namespace {

using namespace std::chrono_literals;
using app::SurfaceProducer;

constexpr uid_t kFriend = 4001;
constexpr uid_t kStranger = 4002;

class Hub : public testing::Test {
 protected:
  app::SurfaceRequest request(std::uint32_t width = 16, std::uint32_t height = 16) const {
    return {.tag = "#camera", .width = width, .height = height, .socket = folder.path("surfaces")};
  }
  SurfaceProducer connect(const app::SurfaceRequest& wanted) {
    return connect_patiently(wanted).value();
  }
  const app::SurfaceBuffer& acquire(SurfaceProducer& producer) {
    return *producer.acquire(far_deadline()).value();
  }
  std::shared_ptr<const displaylist::VideoFrame> latch(Duration ahead = {}) {
    hub->begin_frame({}, monotonic_now() + ahead);
    return hub->latch(0, true).video;
  }
  std::shared_ptr<const displaylist::VideoFrame> latch_news() {
    EXPECT_TRUE(wait_for(hub->fd(), POLLIN, far_deadline()).value());
    return latch();
  }
  /// As a new renderer does.
  void SetUp() override {
    hub.reset();
    hub.emplace(
        app::HubSettings{{.surfaces = {{"#camera", {kFriend}, 10min}, {"#other", {}, 10min}},
                          .public_socket = folder.path("surfaces"),
                          .buffer_service = folder.path("buffers")}});
    latch();
  }

  ScratchFolder folder;
  Process service{{program_path(), "buffers", "serve", "--socket", folder.path("buffers")}};
  std::optional<app::SurfaceHub> hub;
};

TEST_F(Hub, P32_TheRendererReadsTheProducersOwnMemory) {
  using namespace displaylist;
  SurfaceProducer producer = connect(request(1920, 1080));
  const app::SurfaceBuffer& buffer = acquire(producer);
  ASSERT_TRUE(producer.submit(buffer));
  const ImagePaint paint{std::make_shared<const Pixmap>(1, 1), Transform::scale(8, 8),
                         ImageEdge::Clamp, 1, latch_news()};
  // Written after the hand-over, so no copy could have it.
  for (const std::uint32_t pixel : {0xff123456, 0xff654321}) {
    fill(buffer, pixel);
    EXPECT_EQ(draw_patch(patch_of({Draw{Rect{0, 0, 8, 8}, paint}}), {8, 8}).at(4, 4), pixel);
  }
}

TEST_F(Hub, TakesAFrameOnlyOnceItsFenceHasSignalled) {
  SurfaceProducer producer = connect(request());
  const OwnedFd fence(eventfd(0, EFD_CLOEXEC));
  ASSERT_TRUE(producer.submit(acquire(producer), fence.get()));
  // Calls are taken in order, so the hub has seen the frame when the start comes.
  ASSERT_TRUE(producer.wait_for_start(far_deadline()).value());
  EXPECT_FALSE(latch());
  eventfd_write(fence.get(), 1);
  EXPECT_TRUE(latch_news());
  EXPECT_EQ(producer.wait_for_start(far_deadline()).value()->shown_frame, 1);
}

TEST_F(Hub, NeverGivesBackTheBufferThatIsShown) {
  app::SurfaceRequest two = request();
  two.buffers = 2;
  SurfaceProducer producer = connect(two);
  for (std::uint32_t frame = 0; frame < 6; ++frame) {
    const app::SurfaceBuffer& buffer = acquire(producer);
    EXPECT_EQ(buffer.index, frame % 2);
    ASSERT_TRUE(producer.submit(buffer));
    ASSERT_TRUE(producer.wait_for_start(far_deadline()).value());
    if (frame > 0) {
      EXPECT_EQ(producer.acquire({}).value(), nullptr);
    }
    ASSERT_TRUE(latch_news());
  }
}

TEST_F(Hub, KeepsTheLastFrameUntilTheTimeout) {
  SurfaceProducer producer = connect(request());
  ASSERT_TRUE(producer.submit(acquire(producer)));
  const auto frame = latch_news();
  EXPECT_EQ(latch(5min), frame);
  EXPECT_FALSE(latch(11min));
}

TEST_F(Hub, AFrameThatWaitedInAStalledPipelineIsNotTakenForANewOne) {
  // Six frames of 384 bytes, which are more than the pool takes, and then silence.
  const std::string copy = folder.write("frames", "");
  const Process camera(
      {program_path(), "camera", "--socket", folder.path("surfaces"), "--pipeline",
       "appsrc is-live=true format=time ! funnel name=never_ends videotestsrc is-live=true "
       "num-buffers=6 ! video/x-raw,format=NV12,width=16,height=16,framerate=10/1 ! tee name=both "
       "! never_ends. both. ! filesink async=false buffer-mode=unbuffered location=" +
           copy + " never_ends."});
  ASSERT_TRUE(eventually([&] { return std::filesystem::file_size(copy) == 6 * 384; }));
  std::this_thread::sleep_for(1s);
  const Instant stalled = monotonic_now();
  ASSERT_TRUE(latch_news());
  for (int frame = 0; frame < 10; ++frame) {
    std::this_thread::sleep_for(20ms);
    hub->begin_frame({}, monotonic_now());
    EXPECT_LT(hub->latch(0, true).expires, stalled + 10min);
  }
}

TEST_F(Hub, AProducerCanChangeSizeDieAndComeBack) {
  SurfaceProducer small = connect(request());
  ASSERT_TRUE(small.submit(acquire(small)));
  const auto first = latch_news();
  {
    SurfaceProducer large = connect(request(64, 32));
    EXPECT_TRUE(small.wait_for_start(far_deadline()).error().refused);
    EXPECT_EQ(latch(), first);
    ASSERT_TRUE(large.submit(acquire(large)));
    EXPECT_EQ(latch_news()->width, 64);
  }
  EXPECT_FALSE(latch_news());
  SurfaceProducer again = connect(request());
  ASSERT_TRUE(again.submit(acquire(again)));
  EXPECT_EQ(latch_news()->width, 16);
}

TEST_F(Hub, AProducerOutlivesTheRendererWithItsBuffersAndItsLastFrame) {
  SurfaceProducer producer = connect(request());
  const app::SurfaceBuffer& shown = acquire(producer);
  const app::SurfaceBuffer& held = acquire(producer);
  fill(shown, 0x11111111);
  fill(held, 0x22222222);
  ASSERT_TRUE(producer.submit(shown));
  ASSERT_TRUE(latch_news());
  kill(service.pid(), SIGKILL);
  SetUp();
  ASSERT_TRUE(producer.wait_for_start(far_deadline()).value());
  EXPECT_EQ(*latch_news()->memory, std::byte{0x11});
  EXPECT_EQ(acquire(producer).index, 2);
  EXPECT_EQ(producer.acquire({}).value(), nullptr);

  hub.reset();
  ASSERT_TRUE(producer.submit(held));
  SetUp();
  EXPECT_EQ(&acquire(producer), &shown);
  EXPECT_EQ(*latch_news()->memory, std::byte{0x22});
  EXPECT_EQ(producer.wait_for_start(far_deadline()).value()->shown_frame, 2);
  hub.reset();
  EXPECT_EQ(producer.wait_for_start(far_deadline()).error().message, "the app has gone");
}

TEST_F(Hub, RefusesAPoolThatCouldShrinkOrIsTooSmall) {
  SurfaceProducer small = connect(request());
  const OwnedFd unsealed(memfd_create("pool", MFD_CLOEXEC));
  ASSERT_EQ(ftruncate(unsealed.get(), 1 << 20), 0);
  for (const int file : {unsealed.get(), small.buffers()[0].memory.fd.get()}) {
    const app::Registration wanted{.width = 64,
                                   .height = 64,
                                   .buffers = 2,
                                   .format = buffers::Format::Xrgb8888,
                                   .tag = {"#camera"}};
    const OwnedFd socket = connect_for_packets(folder.path("surfaces")).value();
    ASSERT_TRUE(app::send_message(socket.get(), wanted, std::array{file, file}));
    ASSERT_TRUE(wait_for(socket.get(), POLLIN, far_deadline()).value());
    app::HubNews news;
    ASSERT_TRUE(app::receive_message(socket.get(), news));
    EXPECT_TRUE(std::string_view(news.reason.data()).starts_with("its pool is not"));
  }
}

TEST_F(Hub, AStoppedBufferServiceHoldsUpOnlyNewcomers) {
  SurfaceProducer producer = connect(request());
  kill(service.pid(), SIGSTOP);
  const app::Registration wanted{.width = 16,
                                 .height = 16,
                                 .buffers = 2,
                                 .format = buffers::Format::Xrgb8888,
                                 .tag = {"#other"}};
  const OwnedFd newcomer = connect_for_packets(folder.path("surfaces")).value();
  ASSERT_TRUE(app::send_message(newcomer.get(), wanted));
  for (int frame = 0; frame < 3; ++frame) {
    ASSERT_TRUE(producer.wait_for_start(far_deadline()).value());
    ASSERT_TRUE(producer.submit(acquire(producer)));
    ASSERT_TRUE(latch_news());
  }
  kill(service.pid(), SIGCONT);
  ASSERT_TRUE(wait_for(newcomer.get(), POLLIN, far_deadline()).value());
  app::HubNews news;
  ASSERT_TRUE(app::receive_message(newcomer.get(), news));
  EXPECT_EQ(news.kind, app::HubNews::Kind::Grant) << news.reason.data();
}

TEST_F(Hub, SaysWhyItRefuses) {
  const auto reason = [&](auto change) {
    app::SurfaceRequest wanted = request();
    change(wanted);
    return connect_patiently(wanted).error().message;
  };
  const auto has = [](const std::string& text, const char* part) {
    EXPECT_NE(text.find(part), std::string::npos) << text;
  };
  has(reason([](auto& wanted) { wanted.tag = "#camra"; }), "'#camera'");
  has(reason([](auto& wanted) { wanted.buffers = 4; }), "2 or 3");
  has(reason([](auto& wanted) { wanted.width = 9000; }), "width");
  has(reason([](auto& wanted) { wanted.format = buffers::Format::Rgb565; }), "RGB565");
}

TEST_F(Hub, AdmitsOnlyTheListedUsers) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can act as another user";
  chmod(folder.path().c_str(), 0755);
  for (const uid_t user : {kFriend, kStranger}) {
    // The raw call changes this thread alone.
    std::thread([&] {
      ASSERT_EQ(syscall(SYS_setresuid, -1, user, -1), 0);
      const auto producer = connect_patiently(request());
      EXPECT_EQ(producer.has_value(), user == kFriend);
      EXPECT_TRUE(producer || producer.error().message.starts_with("user 4002 may not"));
    }).join();
  }
}

TEST_F(Hub, OutlivesGarbledMessages) {
  std::mt19937 engine(1);
  const auto garbled = [&](auto message) {
    for (int i = 0; i < 2; ++i)
      reinterpret_cast<char*>(&message)[engine() % std::min(sizeof message, 32UL)] =
          static_cast<char>(engine());
    return message;
  };
  app::Registration valid{
      .width = 16, .height = 16, .buffers = 3, .format = buffers::Format::Xrgb8888};
  std::string_view("#camera").copy(valid.tag.data(), valid.tag.size());
  for (int round = 0; round < 40; ++round) {
    const OwnedFd socket = connect_for_packets(folder.path("surfaces")).value();
    ASSERT_TRUE(app::send_message(socket.get(), round % 2 == 0 ? valid : garbled(valid)));
    ASSERT_TRUE(wait_for(socket.get(), POLLIN, far_deadline()).value());
    for (int call = 0; call < 8; ++call)
      ASSERT_TRUE(app::send_message(socket.get(),
                                    garbled(app::ProducerCall{app::ProducerCall::Kind::Submit})));
  }
  SurfaceProducer producer = connect(request(32, 32));
  ASSERT_TRUE(producer.submit(acquire(producer)));
  ASSERT_TRUE(producer.wait_for_start(far_deadline()).value());
  EXPECT_EQ(latch()->width, 32);
}

}  // namespace
}  // namespace steadylight::test
