#include <gtest/gtest-spi.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <random>

#include "base/file.h"
#include "fake_secure_driver.h"
#include "support/program.h"

namespace steadylight::buffers {
namespace {

constexpr std::uint64_t kBlock = FakeSecureDriver::kBlock;

class SecureHeaps : public testing::Test {
 protected:
  Outcome<> open_heaps(PhysicalRange range = FakeSecureDriver::kWhole) {
    const CarveOut carve_out{"carved", range};
    SL_TRY_ASSIGN(heaps_, open_secure_heaps(driver_, {&carve_out, 1}));
    return {};
  }

  /// Takes a buffer from a heap, and starts DMA in it.
  Outcome<> take(std::uint32_t blocks, std::size_t heap = 0) {
    SL_TRY_ASSIGN(HeapBlock block, heaps_[heap]->allocate(
                                       {.size = static_cast<std::uint32_t>(blocks * kBlock)}, ""));
    held_.push_back(std::move(block));
    driver_->in_use.push_back(driver_->exported.back());
    return {};
  }

  void drop(std::size_t index) {
    driver_->in_use.erase(driver_->in_use.begin() + static_cast<long>(index));
    held_.erase(held_.begin() + static_cast<long>(index));
  }

  void TearDown() override { driver_->in_use.clear(); }

  std::shared_ptr<FakeSecureDriver> driver_ = std::make_shared<FakeSecureDriver>();
  std::vector<std::unique_ptr<Heap>> heaps_;
  std::vector<HeapBlock> held_;
};

TEST_F(SecureHeaps, B53_ADriverFaultIsInternalAndLosesNoMemory) {
  must(open_heaps());
  for (const int calls : {0, 1, 2}) {
    driver_->calls_until_fault = calls;
    EXPECT_EQ(verdict(take(16)), "internal");
    EXPECT_TRUE(driver_->ranges.empty());
  }
  EXPECT_EQ(verdict(take(16)), "ok");
  EXPECT_EQ(verdict(take(1)), "no_memory");
}

TEST_F(SecureHeaps, B54_FirmwareHeapsAreListedOnceAndChecked) {
  driver_->firmware = {{"firmware", {{0, kBlock}, {kBlock, 2 * kBlock}}}};
  must(open_heaps());
  EXPECT_EQ(verdict(take(3)), "no_memory");
  must(take(2));
  EXPECT_EQ(driver_->exported.back(), (PhysicalRange{kBlock, 2 * kBlock}));
  EXPECT_TRUE(driver_->ranges.empty());
  EXPECT_EQ(verdict(open_heaps()), "bad_state");
  driver_->in_use.clear();
  driver_ = std::make_shared<FakeSecureDriver>();
  driver_->firmware = {{"overlapping", {{0, 2 * kBlock}, {kBlock, kBlock}}}};
  EXPECT_EQ(verdict(open_heaps()), "internal");
}

TEST_F(SecureHeaps, B55_PropertiesSetTheGranularity) {
  EXPECT_EQ(verdict(open_heaps({kBlock / 2, kBlock})), "invalid_args");
  driver_ = std::make_shared<FakeSecureDriver>();
  driver_->properties.granularity = 3 * kBlock;
  EXPECT_EQ(verdict(open_heaps()), "internal");
  driver_ = std::make_shared<FakeSecureDriver>();
  driver_->properties.granularity = 4 * kBlock;
  must(open_heaps());
  must(take(1));
  EXPECT_EQ(driver_->ranges.at(0).size, 4 * kBlock);
}

TEST_F(SecureHeaps, B56_AHeapThatIsNotDynamicIsProtectedOnce) {
  driver_->properties.dynamic = false;
  must(open_heaps());
  must(take(1));
  must(take(2));
  drop(0);
  drop(0);
  EXPECT_EQ(driver_->ranges, std::vector{FakeSecureDriver::kWhole});
}

TEST_F(SecureHeaps, B57_B58_B59_RandomUseKeepsEveryRule) {
  std::mt19937 random(3);
  for (const SecureProperties properties : {SecureProperties{true, kBlock, 1, true},
                                            {true, kBlock, 3, true},
                                            {true, kBlock, 1, false},
                                            {true, kBlock, 2, false},
                                            {true, kBlock, 4, false}}) {
    driver_ = std::make_shared<FakeSecureDriver>();
    driver_->properties = properties;
    must(open_heaps());
    std::size_t most_held = 0;
    for (int step = 0; step < 500; ++step) {
      if (random() % 40 == 0) driver_->calls_until_fault = static_cast<int>(random() % 3);
      if (!held_.empty() && random() % 2 == 0) {
        drop(random() % held_.size());
      } else {
        std::ignore = take(1 + random() % 3);
      }
      most_held = std::max(most_held, held_.size());
    }
    while (!held_.empty()) drop(0);
    EXPECT_EQ(driver_->modifications > 0, properties.can_modify);
    EXPECT_TRUE(most_held > properties.max_ranges ||
                (properties.max_ranges == 1 && !properties.can_modify));
  }
}

TEST_F(SecureHeaps, B58_TheFakeCatchesADeleteUnderDma) {
  must(open_heaps());
  must(take(1));
  EXPECT_NONFATAL_FAILURE(must(driver_->delete_range("carved", driver_->ranges[0])), "running DMA");
  must(driver_->add_range("carved", driver_->in_use[0]));
}

using Heaps = ServiceTest;

TEST_F(Heaps, B59_SecureBuffersAreNeverMappedAndReturnOnlyWhenGone) {
  const Constraints secret{
      .usage = {Usage::VideoDecoder}, .camping = 2, .min_size = 8 * kBlock, .secure = true};
  EXPECT_EQ(alone(secret).wait(in_time()).error().conflict->check, Check::Heap);
  start({}, [] {
    const CarveOut carve_out{"carved", FakeSecureDriver::kWhole};
    return must(open_secure_heaps(std::make_shared<FakeSecureDriver>(), {&carve_out, 1}));
  });
  std::vector<Buffer> buffers = must(alone(secret).wait(in_time())).buffers;
  EXPECT_EQ(verdict(Mapping::map(buffers[0])), "access_denied");
  EXPECT_EQ(verdict(alone(secret).wait(in_time())), "no_memory");
  buffers.clear();
  EXPECT_EQ(verdict(alone(secret).wait(in_time())), "ok");
}

TEST_F(Heaps, B63_AReaderWithAnotherUidCannotReopenForWriting) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can change its uid";
  const Buffer buffer = std::move(must(alone(reader()).wait(in_time())).buffers[0]);
  Child other({buffer.fd.get()}, [&] {
    constexpr uid_t kNobody = 65534;
    if (setuid(kNobody) != 0 || prctl(PR_SET_DUMPABLE, 1) != 0) _exit(2);
    if (open(descriptor_path(buffer.fd).c_str(), O_RDWR) >= 0 || errno != EACCES) _exit(3);
    _exit(read_byte(buffer));
  });
  EXPECT_EQ(other.wait(), 0);
}

class PaddingHeap final : public Heap {
 public:
  PaddingHeap() : Heap({.name = "system"}, MemoryKind::Memfd) {}
  Outcome<HeapBlock> allocate(const Settings&, const std::string& name) override {
    return HeapBlock{must(make_sealed_memfd(name, 1 << 16)), 256};
  }
};

Constraints picture(Format format, Extent stride = {}, std::uint32_t max_size = 0) {
  return {.usage = {Usage::CpuWrite},
          .camping = 1,
          .max_size = max_size,
          .images = {{.format = format,
                      .color_spaces = {ColorSpace::Passthrough},
                      .width = {.min = 100},
                      .height = {.min = 50},
                      .stride = stride}}};
}

TEST_F(Heaps, B65_AStrideThatTheHeapChoseIsCheckedAndReported) {
  start({}, [] {
    std::vector<std::unique_ptr<Heap>> heaps;
    heaps.push_back(std::make_unique<PaddingHeap>());
    return heaps;
  });
  const Settings settings = must(alone(picture(Format::Nv12)).wait(in_time())).settings;
  EXPECT_EQ(settings.image->planes, (std::vector<Plane>{{0, 256}, {12800, 256}}));
  EXPECT_EQ(settings.size, 19200U);
  for (const Constraints& strict :
       {picture(Format::Nv12, {.max = 200}), picture(Format::Nv12, {.divisor = 3}),
        picture(Format::Nv12, {}, 19199)})
    EXPECT_TRUE(has(alone(strict).wait(in_time()).error().message, "chose a stride of 256"));
}

class Kernel : public testing::TestWithParam<const char*> {};

TEST_P(Kernel, B65_B66_DmaBufsPassBetweenTwoProcesses) {
  if (!std::getenv("KMS_VM")) GTEST_SKIP() << "runs under tools/kms-vm";
  const test::ScratchFolder folder;
  const std::string socket = folder.path("socket");
  const test::Process service(
      {test::program_path(), "buffers", "serve", "--socket", socket, "--heap", GetParam()});
  Allocator allocator = connect_when_up(socket);
  Token root = must(allocator.allocate_shared());
  must(root.set_name(1, "camera"));
  Token token = child_of(root);
  View view = must(allocator.bind(std::move(root)));
  must(view.set_constraints(reader()));
  LifetimeTracker tracker = must(LifetimeTracker::create());
  must(view.track_lifetime(tracker));
  Child producer({token.fd()}, [&] {
    View theirs = must(must(Allocator::connect(socket)).bind(std::move(token)));
    must(theirs.set_constraints(picture(Format::Xrgb8888)));
    write_byte(must(theirs.wait(in_time())).buffers[1], 42);
    must(theirs.close());
  });
  ASSERT_EQ(producer.wait(), 0);

  Allocation allocation = must(view.wait(in_time()));
  const Buffer& buffer = allocation.buffers.at(1);
  EXPECT_EQ(buffer.kind, MemoryKind::DmaBuf);
  EXPECT_EQ(allocation.settings.size, allocation.settings.image->stride * 50);
  EXPECT_EQ(read_byte(allocation.buffers[0]), 0);
  EXPECT_EQ(read_byte(buffer), 42);
  const std::string info =
      must(read_file(fmt::format("/proc/self/fdinfo/{}", buffer.fd.get()), 4096));
  EXPECT_TRUE(has(info, "exp_name:"));
  EXPECT_TRUE(has(info, "camera:1"));
  EXPECT_NE(ftruncate(buffer.fd.get(), 0), 0);
  EXPECT_TRUE(has(must(allocator.list(in_time())), "read-only is not enforced"));

  std::optional<Mapping> mapping = must(Mapping::map(buffer));
  must(view.close());
  allocation.buffers.clear();
  EXPECT_EQ(verdict(tracker.wait(monotonic_now() + std::chrono::milliseconds(300))), "timed_out");
  mapping.reset();
  EXPECT_EQ(verdict(tracker.wait(in_time())), "ok");
}

INSTANTIATE_TEST_SUITE_P(, Kernel, testing::Values("dma:system", "udmabuf", "dumb:/dev/dri/card0"));

}  // namespace
}  // namespace steadylight::buffers
