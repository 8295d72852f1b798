#pragma once

#include <xf86drm.h>
#include <xf86drmMode.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace steadylight::present {

template <auto kFree>
struct FreeWith {
  void operator()(auto* object) const { kFree(object); }
};

using DrmResources = std::unique_ptr<drmModeRes, FreeWith<drmModeFreeResources>>;
using DrmConnector = std::unique_ptr<drmModeConnector, FreeWith<drmModeFreeConnector>>;
using DrmCrtc = std::unique_ptr<drmModeCrtc, FreeWith<drmModeFreeCrtc>>;
using DrmEncoder = std::unique_ptr<drmModeEncoder, FreeWith<drmModeFreeEncoder>>;
using DrmPlane = std::unique_ptr<drmModePlane, FreeWith<drmModeFreePlane>>;

/// Such as "HDMI-A-1".
std::string connector_name(const drmModeConnector& connector);
bool has_screen(const drmModeConnector& connector);
/// Probes each connector, which can take tens of milliseconds.
std::vector<DrmConnector> read_connectors(int card);
std::vector<DrmPlane> read_planes(int card);

/// A connector, CRTC or plane, with its properties as they were when it was read.
class DrmObject {
 public:
  struct Property {
    std::string name;
    std::uint32_t id = 0;
    std::uint64_t value = 0;
  };

  DrmObject() = default;
  DrmObject(int card, std::uint32_t id);

  std::uint32_t id() const { return id_; }
  const Property* find(std::string_view name) const;
  std::uint64_t value_of(std::string_view name) const;

 private:
  std::uint32_t id_ = 0;
  std::vector<Property> properties_;
};

/// The connectors that the CRTC drives now. It probes none.
std::vector<DrmObject> connectors_on(int card, std::uint32_t crtc);
/// The modifiers, other than linear, with which a plane can show XRGB8888.
std::vector<std::uint64_t> read_modifiers(int card, const DrmObject& plane);

/// An atomic commit. Unlike libdrm's, it allocates nothing once it has grown.
class AtomicRequest {
 public:
  void clear();
  /// Does nothing if the object has no such property.
  void set(const DrmObject& object, std::string_view property, std::uint64_t value);
  /// Returns 0 or an errno.
  int commit(int card, std::uint32_t flags, std::uint64_t token) const;

 private:
  std::vector<std::uint32_t> objects_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> properties_;
  std::vector<std::uint64_t> values_;
};

/// Bytes that a property can point to. Its ID is 0, which means "none", if they were refused.
class DrmBlob {
 public:
  DrmBlob(int card, std::span<const std::byte> bytes);
  DrmBlob(const DrmBlob&) = delete;
  DrmBlob& operator=(const DrmBlob&) = delete;
  ~DrmBlob();

  std::uint32_t id() const { return id_; }

 private:
  int card_;
  std::uint32_t id_ = 0;
};

}  // namespace steadylight::present
