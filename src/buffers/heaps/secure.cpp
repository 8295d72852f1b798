#include "steadylight/buffers/secure.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/log.h"
#include "buffers/arithmetic.h"
#include "buffers/heaps/memfd.h"

namespace steadylight::buffers {
namespace {

constexpr std::size_t kMaxFirmwareHeaps = 32;
constexpr std::size_t kMaxFirmwareRanges = 128;

/// Sizes by address, of ranges that do not overlap.
using RangeMap = std::map<std::uint64_t, std::uint64_t>;

/// The first stretch of `within` that is clear of `taken` and has at least `size` bytes.
std::optional<PhysicalRange> find_gap(PhysicalRange within, const RangeMap& taken,
                                      std::uint64_t size) {
  std::uint64_t start = within.address;
  for (auto next = taken.lower_bound(start);; ++next) {
    const std::uint64_t end =
        next == taken.end() ? within.end() : std::min(next->first, within.end());
    if (end - start >= size) return PhysicalRange{start, end - start};
    if (end == within.end()) return std::nullopt;
    start = next->first + next->second;
  }
}

/// The protected ranges of one heap, and the buffers in them. A range only grows, and goes once it
/// is empty, so protection is never lifted near running DMA.
class SecureRanges {
 public:
  SecureRanges(std::shared_ptr<SecureDriver> driver, const FirmwareHeap& heap)
      : driver_(std::move(driver)), heap_(heap.name), properties_{.granularity = whole_pages(1)} {
    for (const PhysicalRange& range : heap.ranges) protected_[range.address] = range.size;
  }

  SecureRanges(std::shared_ptr<SecureDriver> driver, const CarveOut& heap,
               SecureProperties properties)
      : driver_(std::move(driver)),
        heap_(heap.name),
        carve_out_(heap.range),
        properties_(properties) {}

  Outcome<> protect(PhysicalRange range) {
    SL_TRY(driver_->add_range(heap_, range));
    protected_[range.address] = range.size;
    return {};
  }

  Outcome<PhysicalRange> take(std::uint64_t bytes) {
    SL_TRY_ASSIGN(const PhysicalRange block, find_room(round_up(bytes, properties_.granularity)));
    buffers_[block.address] = block.size;
    return block;
  }

  Outcome<OwnedFd> hand_out(PhysicalRange block) {
    SL_TRY(driver_->zero_sub_range(heap_, carve_out_.has_value(), block));
    return driver_->export_range(heap_, block);
  }

  /// A range that cannot be lifted stays protected, and is used again.
  void give_back(PhysicalRange block) {
    buffers_.erase(block.address);
    const auto [address, size] = *std::prev(protected_.upper_bound(block.address));
    if (!properties_.dynamic || !find_gap({address, size}, buffers_, size)) return;
    if (const Outcome<> lifted = lift({address, size}); !lifted)
      log_warning("secure heap {}: {}", heap_, lifted.error().message);
  }

 private:
  Outcome<> delete_stranded() {
    if (stranded_) SL_TRY(driver_->delete_range(heap_, *stranded_));
    stranded_.reset();
    return {};
  }

  Outcome<> lift(PhysicalRange range) {
    SL_TRY(delete_stranded());
    SL_TRY(driver_->zero_sub_range(heap_, true, range));  // Or the CPU could read what was there.
    SL_TRY(driver_->delete_range(heap_, range));
    protected_.erase(range.address);
    return {};
  }

  Outcome<PhysicalRange> find_room(std::uint64_t size) {
    SL_TRY(delete_stranded());
    for (const auto& [address, length] : protected_)
      if (const auto gap = find_gap({address, length}, buffers_, size))
        return PhysicalRange{gap->address, size};
    const auto gap = properties_.dynamic ? find_gap(*carve_out_, protected_, size) : std::nullopt;
    if (!gap) return refuse(Code::NoMemory, "secure heap {} has no room for {} bytes", heap_, size);
    // Without modify_range, growing a range takes one spare.
    const std::size_t spare = properties_.can_modify || protected_.empty() ? 0 : 1;
    if (protected_.size() + spare >= properties_.max_ranges) return grow_into(*gap, size);
    SL_TRY(protect({gap->address, size}));
    return PhysicalRange{gap->address, size};
  }

  Outcome<PhysicalRange> grow_into(PhysicalRange gap, std::uint64_t size) {
    const bool downward = gap.address == carve_out_->address;
    const auto neighbour =
        downward ? protected_.begin() : std::prev(protected_.lower_bound(gap.address));
    const PhysicalRange from{neighbour->first, neighbour->second};
    const PhysicalRange block{downward ? gap.end() - size : gap.address, size};
    const PhysicalRange to{std::min(from.address, block.address), from.size + size};
    if (!properties_.can_modify && properties_.max_ranges == 1)
      return refuse(Code::NoMemory, "secure heap {} can protect only one buffer", heap_);
    SL_TRY(properties_.can_modify ? driver_->modify_range(heap_, from, to)
                                  : driver_->add_range(heap_, to));
    protected_.erase(neighbour);
    protected_[to.address] = to.size;
    if (!properties_.can_modify) stranded_ = from;
    SL_TRY(delete_stranded());
    return block;
  }

  std::shared_ptr<SecureDriver> driver_;
  std::string heap_;
  std::optional<PhysicalRange> carve_out_;
  SecureProperties properties_;
  RangeMap protected_;
  RangeMap buffers_;
  std::optional<PhysicalRange> stranded_;  ///< Covered by a larger range, and yet to be deleted.
};

class SecureHeap final : public Heap {
 public:
  SecureHeap(const std::string& name, std::shared_ptr<SecureRanges> ranges)
      : Heap({name, {Domain::Inaccessible}, true, true}, MemoryKind::Secure),
        ranges_(std::move(ranges)) {}

  Outcome<HeapBlock> allocate(const Settings& settings, const std::string&) override {
    SL_TRY_ASSIGN(const PhysicalRange block, ranges_->take(settings.size));
    std::shared_ptr<void> lease(nullptr,
                                [ranges = ranges_, block](void*) { ranges->give_back(block); });
    SL_TRY_ASSIGN(OwnedFd fd, ranges_->hand_out(block));
    return HeapBlock{.fd = std::move(fd), .lease = std::move(lease)};
  }

 private:
  std::shared_ptr<SecureRanges> ranges_;
};

bool is_whole(PhysicalRange range, std::uint64_t unit) {
  return range.address < range.end() && range.address % unit == 0 && range.size % unit == 0;
}

Outcome<> check_firmware_heap(const FirmwareHeap& heap) {
  const auto overlap = [](PhysicalRange a, PhysicalRange b) { return a.end() > b.address; };
  const auto whole = [](PhysicalRange range) { return is_whole(range, whole_pages(1)); };
  if (heap.ranges.size() <= kMaxFirmwareRanges && std::ranges::all_of(heap.ranges, whole) &&
      std::ranges::adjacent_find(heap.ranges, overlap) == heap.ranges.end())
    return {};
  return refuse(Code::Internal,
                "secure heap {}: the driver must list at most {} sorted ranges of whole pages that "
                "do not overlap",
                heap.name, kMaxFirmwareRanges);
}

Outcome<std::shared_ptr<SecureRanges>> open_carve_out(const std::shared_ptr<SecureDriver>& driver,
                                                      const CarveOut& heap) {
  SL_TRY_ASSIGN(const SecureProperties properties, driver->get_properties(heap));
  if (!std::has_single_bit(properties.granularity) || properties.granularity < whole_pages(1) ||
      properties.max_ranges == 0)
    return refuse(Code::Internal, "secure heap {}: the driver's properties are impossible",
                  heap.name);
  if (!is_whole(heap.range, properties.granularity))
    return refuse(Code::InvalidArgs, "secure heap {}: its range is not a multiple of {} bytes",
                  heap.name, properties.granularity);
  auto ranges = std::make_shared<SecureRanges>(driver, heap, properties);
  if (!properties.dynamic) SL_TRY(ranges->protect(heap.range));
  return ranges;
}

}  // namespace

Outcome<std::vector<std::unique_ptr<Heap>>> open_secure_heaps(
    const std::shared_ptr<SecureDriver>& driver, std::span<const CarveOut> carve_outs) {
  SL_TRY_ASSIGN(const std::vector<FirmwareHeap> firmware, driver->get_heaps());
  if (firmware.size() > kMaxFirmwareHeaps)
    return refuse(Code::Internal, "the secure driver lists over {} heaps", kMaxFirmwareHeaps);
  std::vector<std::unique_ptr<Heap>> heaps;
  for (const FirmwareHeap& heap : firmware) {
    SL_TRY(check_firmware_heap(heap));
    heaps.push_back(
        std::make_unique<SecureHeap>(heap.name, std::make_shared<SecureRanges>(driver, heap)));
  }
  for (const CarveOut& heap : carve_outs) {
    SL_TRY_ASSIGN(auto ranges, open_carve_out(driver, heap));
    heaps.push_back(std::make_unique<SecureHeap>(heap.name, std::move(ranges)));
  }
  return heaps;
}

}  // namespace steadylight::buffers
