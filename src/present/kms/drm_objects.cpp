#include "present/kms/drm_objects.h"

#include <drm_fourcc.h>
#include <fmt/core.h>

#include <cerrno>

namespace steadylight::present {

std::string connector_name(const drmModeConnector& connector) {
  const char* type = drmModeGetConnectorTypeName(connector.connector_type);
  return fmt::format("{}-{}", type != nullptr ? type : "Unknown", connector.connector_type_id);
}

bool has_screen(const drmModeConnector& connector) {
  return connector.connection != DRM_MODE_DISCONNECTED && connector.count_modes > 0;
}

std::vector<DrmConnector> read_connectors(int card) {
  std::vector<DrmConnector> connectors;
  const DrmResources resources(drmModeGetResources(card));
  if (!resources) return connectors;
  for (const std::uint32_t id : std::span(resources->connectors, resources->count_connectors)) {
    if (DrmConnector connector{drmModeGetConnector(card, id)}) {
      connectors.push_back(std::move(connector));
    }
  }
  return connectors;
}

std::vector<DrmPlane> read_planes(int card) {
  std::vector<DrmPlane> planes;
  const std::unique_ptr<drmModePlaneRes, FreeWith<drmModeFreePlaneResources>> resources(
      drmModeGetPlaneResources(card));
  if (!resources) return planes;
  for (const std::uint32_t id : std::span(resources->planes, resources->count_planes)) {
    if (DrmPlane plane{drmModeGetPlane(card, id)}) planes.push_back(std::move(plane));
  }
  return planes;
}

DrmObject::DrmObject(int card, std::uint32_t id) : id_(id) {
  const std::unique_ptr<drmModeObjectProperties, FreeWith<drmModeFreeObjectProperties>> list(
      drmModeObjectGetProperties(card, id, DRM_MODE_OBJECT_ANY));
  if (!list) return;
  for (std::uint32_t i = 0; i < list->count_props; ++i) {
    const std::unique_ptr<drmModePropertyRes, FreeWith<drmModeFreeProperty>> property(
        drmModeGetProperty(card, list->props[i]));
    if (property) properties_.push_back({property->name, list->props[i], list->prop_values[i]});
  }
}

const DrmObject::Property* DrmObject::find(std::string_view name) const {
  for (const Property& property : properties_) {
    if (property.name == name) return &property;
  }
  return nullptr;
}

std::uint64_t DrmObject::value_of(std::string_view name) const {
  const Property* property = find(name);
  return property != nullptr ? property->value : 0;
}

std::vector<DrmObject> connectors_on(int card, std::uint32_t crtc) {
  std::vector<DrmObject> driven;
  const DrmResources resources(drmModeGetResources(card));
  for (int i = 0; resources && i < resources->count_connectors; ++i) {
    DrmObject connector(card, resources->connectors[i]);
    if (connector.value_of("CRTC_ID") == crtc) driven.push_back(std::move(connector));
  }
  return driven;
}

std::vector<std::uint64_t> read_modifiers(int card, const DrmObject& plane) {
  std::vector<std::uint64_t> modifiers;
  const std::unique_ptr<drmModePropertyBlobRes, FreeWith<drmModeFreePropertyBlob>> blob(
      drmModeGetPropertyBlob(card, plane.value_of("IN_FORMATS")));
  for (drmModeFormatModifierIterator pair{};
       blob && drmModeFormatModifierBlobIterNext(blob.get(), &pair);) {
    if (pair.fmt == DRM_FORMAT_XRGB8888 && pair.mod != DRM_FORMAT_MOD_LINEAR &&
        pair.mod != DRM_FORMAT_MOD_INVALID)
      modifiers.push_back(pair.mod);
  }
  return modifiers;
}

void AtomicRequest::clear() {
  objects_.clear();
  counts_.clear();
  properties_.clear();
  values_.clear();
}

void AtomicRequest::set(const DrmObject& object, std::string_view property, std::uint64_t value) {
  const DrmObject::Property* found = object.find(property);
  if (found == nullptr) return;
  if (objects_.empty() || objects_.back() != object.id()) {
    objects_.push_back(object.id());
    counts_.push_back(0);
  }
  ++counts_.back();
  properties_.push_back(found->id);
  values_.push_back(value);
}

int AtomicRequest::commit(int card, std::uint32_t flags, std::uint64_t token) const {
  const auto address = [](const auto& list) {
    return reinterpret_cast<std::uintptr_t>(list.data());
  };
  drm_mode_atomic request{.flags = flags,
                          .count_objs = static_cast<std::uint32_t>(objects_.size()),
                          .objs_ptr = address(objects_),
                          .count_props_ptr = address(counts_),
                          .props_ptr = address(properties_),
                          .prop_values_ptr = address(values_),
                          .user_data = token};
  return drmIoctl(card, DRM_IOCTL_MODE_ATOMIC, &request) == 0 ? 0 : errno;
}

DrmBlob::DrmBlob(int card, std::span<const std::byte> bytes) : card_(card) {
  if (!bytes.empty()) drmModeCreatePropertyBlob(card, bytes.data(), bytes.size(), &id_);
}

DrmBlob::~DrmBlob() {
  if (id_ != 0) drmModeDestroyPropertyBlob(card_, id_);
}

}  // namespace steadylight::present
