#pragma once

#include <fcntl.h>

#include <algorithm>

#include "buffers/heaps/memfd.h"
#include "harness.h"
#include "steadylight/buffers/secure.h"

namespace steadylight::buffers {

/// Protects nothing. It keeps the books of a driver with one carve-out and one firmware heap, and
/// fails the test when it is called against the rules.
class FakeSecureDriver final : public SecureDriver {
 public:
  static constexpr std::uint64_t kBlock = 1 << 16;
  static constexpr PhysicalRange kWhole{100 * kBlock, 16 * kBlock};

  SecureProperties properties{.dynamic = true, .granularity = kBlock, .max_ranges = 8};
  std::vector<FirmwareHeap> firmware;
  std::vector<PhysicalRange> ranges;  ///< From add_range.
  std::vector<PhysicalRange> in_use;  ///< DMA may be running in these. The test keeps the list.
  std::vector<PhysicalRange> exported;
  int modifications = 0;
  int calls_until_fault = -1;

  Outcome<std::vector<FirmwareHeap>> get_heaps() override {
    if (std::exchange(listed_, true)) return refuse_with(Code::BadState, "listed twice");
    return firmware;
  }

  Outcome<SecureProperties> get_properties(const CarveOut&) override { return properties; }

  Outcome<> add_range(const std::string&, PhysicalRange range) override {
    expect_placed(range);
    EXPECT_EQ(std::ranges::count(ranges, range), 0) << "equal ranges";
    EXPECT_LT(ranges.size(), properties.dynamic ? properties.max_ranges : 1) << "too many ranges";
    SL_TRY(fault());
    ranges.push_back(range);
    return {};
  }

  Outcome<> delete_range(const std::string&, PhysicalRange range) override {
    return change(range, {});
  }

  Outcome<> modify_range(const std::string&, PhysicalRange from, PhysicalRange to) override {
    EXPECT_TRUE(properties.can_modify) << "modify_range is not offered";
    EXPECT_NE(from.address == to.address, from.end() == to.end()) << "exactly one end must move";
    expect_placed(to);
    ++modifications;
    return change(from, to);
  }

  Outcome<> zero_sub_range(const std::string& heap, bool added, PhysicalRange part) override {
    const auto own = std::ranges::find(firmware, heap, &FirmwareHeap::name);
    EXPECT_EQ(added, own == firmware.end());
    const std::vector<PhysicalRange>& known = own == firmware.end() ? ranges : own->ranges;
    EXPECT_EQ(count_touching(known, part), 1) << "the part must lie in exactly one range";
    EXPECT_TRUE(
        std::ranges::any_of(known, [&](PhysicalRange range) { return holds(range, part); }));
    EXPECT_EQ(count_touching(in_use, part), 0) << "zeroed a live buffer";
    SL_TRY(fault());
    last_zeroed_ = part;
    return {};
  }

  Outcome<OwnedFd> export_range(const std::string&, PhysicalRange part) override {
    EXPECT_EQ(std::exchange(last_zeroed_, {}), part) << "handed out without zeroing";
    SL_TRY(fault());
    exported.push_back(part);
    // Not readable, so not mappable.
    return OwnedFd(open(descriptor_path(must(make_sealed_memfd("fake", 1))).c_str(), O_WRONLY));
  }

 private:
  static bool holds(PhysicalRange outer, PhysicalRange inner) {
    return outer.address <= inner.address && inner.end() <= outer.end();
  }

  static std::ptrdiff_t count_touching(const std::vector<PhysicalRange>& all, PhysicalRange part) {
    return std::ranges::count_if(all, [&](PhysicalRange range) {
      return range.address < part.end() && part.address < range.end();
    });
  }

  void expect_placed(PhysicalRange range) const {
    EXPECT_TRUE(holds(kWhole, range));
    EXPECT_EQ((range.address | range.size) % properties.granularity, 0U);
  }

  Outcome<> change(PhysicalRange from, PhysicalRange to) {
    EXPECT_TRUE(properties.dynamic);
    SL_TRY(fault());
    EXPECT_EQ(std::erase(ranges, from), 1U) << "unknown range";
    if (to.size != 0) ranges.push_back(to);
    for (std::uint64_t block = from.address; block < from.end(); block += kBlock)
      EXPECT_TRUE(count_touching(ranges, {block, kBlock}) > 0 || count_touching(in_use, from) == 0)
          << "protection was lifted near running DMA";
    return {};
  }

  Outcome<> fault() {
    if (calls_until_fault-- == 0) return refuse_with(Code::Internal, "the fake's fault");
    return {};
  }

  bool listed_ = false;
  PhysicalRange last_zeroed_;
};

}  // namespace steadylight::buffers
