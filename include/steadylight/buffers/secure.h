#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "steadylight/buffers/heap.h"

// Protected memory takes a trusted execution environment and a vendor's driver. This is the
// interface to such a driver and the bookkeeping above it. It has been tested only on a fake.
namespace steadylight::buffers {

struct PhysicalRange {
  std::uint64_t address = 0;
  std::uint64_t size = 0;

  constexpr std::uint64_t end() const { return address + size; }
  bool operator==(const PhysicalRange&) const = default;
};

/// Memory that firmware has protected already.
struct FirmwareHeap {
  std::string name;
  std::vector<PhysicalRange> ranges;  ///< At most 128, sorted and not overlapping.
};

/// Memory that is set aside, and that the service protects through the driver.
struct CarveOut {
  std::string name;
  PhysicalRange range;
};

struct SecureProperties {
  bool dynamic = false;           ///< Whether protection can change after the first add_range.
  std::uint64_t granularity = 0;  ///< A power of two, at least a page.
  std::uint32_t max_ranges = 0;
  bool can_modify = false;  ///< Whether modify_range exists.
};

/// Only the service calls it. A failed call changes nothing; a successful one returns once the
/// protection is in force. An unknown heap or a range off the granularity is InvalidArgs, and a
/// fault of the hardware is Internal. The driver lifts all protection before a warm reboot.
class SecureDriver {
 public:
  virtual ~SecureDriver() = default;

  /// At most 32. A second call is BadState.
  virtual Outcome<std::vector<FirmwareHeap>> get_heaps() = 0;
  /// Leaves no probe range behind.
  virtual Outcome<SecureProperties> get_properties(const CarveOut& heap) = 0;
  /// Ranges may overlap but never be equal. BadState past `max_ranges`, or the second time on a
  /// heap that is not dynamic.
  virtual Outcome<> add_range(const std::string& heap, PhysicalRange range) = 0;
  /// BadState unless dynamic; NotFound for an unknown range. If this leaves any block unprotected,
  /// no DMA may be running anywhere in the range.
  virtual Outcome<> delete_range(const std::string& heap, PhysicalRange range) = 0;
  /// Moves one end. A size of zero deletes. Otherwise as delete_range.
  virtual Outcome<> modify_range(const std::string& heap, PhysicalRange from, PhysicalRange to) = 0;
  /// `part` lies in exactly one range, which `added` says that add_range made, not firmware.
  virtual Outcome<> zero_sub_range(const std::string& heap, bool added, PhysicalRange part) = 0;
  /// A dma-buf for `part`, which secure devices can import and the CPU cannot map.
  virtual Outcome<OwnedFd> export_range(const std::string& heap, PhysicalRange part) = 0;
};

/// The firmware's heaps, then one for each carve-out. Call it once for a driver.
Outcome<std::vector<std::unique_ptr<Heap>>> open_secure_heaps(
    const std::shared_ptr<SecureDriver>& driver, std::span<const CarveOut> carve_outs);

}  // namespace steadylight::buffers
