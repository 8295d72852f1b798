#include "fake_drm.h"

#include <drm_fourcc.h>
#include <linux/dma-buf.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "present/output/screen.h"

namespace steadylight::present {
namespace {

constexpr std::uint32_t kConnector = 10;
constexpr std::uint32_t kEncoder = 20;
constexpr std::uint32_t kCrtc = 30;
constexpr std::uint32_t kPlane = 40;
constexpr std::uint32_t kCursor = 42;
constexpr std::uint32_t kFirstProperty = 1000;
constexpr std::uint64_t kFirstSequence = 0xfffffffd;
constexpr std::uint64_t kNoFence = UINT64_MAX;
constexpr std::array<std::string_view, 12> kProperties = {
    "CRTC_ID", "MODE_ID", "ACTIVE", "OUT_FENCE_PTR",   "type",        "FB_ID",
    "SRC_W",   "CRTC_W",  "CRTC_H", "FB_DAMAGE_CLIPS", "IN_FENCE_FD", "IN_FORMATS"};
constexpr std::uint32_t kFormatsBlob = 50;
constexpr int kPageBits = 12;

struct FormatsBlob {
  drm_format_modifier_blob header{1, 0, 2, sizeof header, 2, sizeof header + 8};
  std::array<std::uint32_t, 2> formats{DRM_FORMAT_RGB565, DRM_FORMAT_XRGB8888};
  std::array<drm_format_modifier, 2> modifiers{{{.formats = 3, .modifier = DRM_FORMAT_MOD_LINEAR},
                                                {.formats = 2, .modifier = FakeDrm::kTiled}}};
};

template <typename T>
T& as(void* argument) {
  return *static_cast<T*>(argument);
}

template <typename T>
T* at(std::uint64_t address) {
  return reinterpret_cast<T*>(address);
}

/// The kernel's way with lists: the caller asks once for the count, and again with room.
template <typename T>
void give(const std::vector<T>& list, std::uint64_t address, std::uint32_t& count) {
  if (address != 0 && count >= list.size()) std::copy(list.begin(), list.end(), at<T>(address));
  count = list.size();
}

ino_t inode_of(int fd) {
  struct stat file{};
  fstat(fd, &file);
  return S_ISSOCK(file.st_mode) ? file.st_ino : 0;
}

}  // namespace

FakeDrm::FakeDrm() {
  std::array<int, 2> ends{};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  device_.reset(ends[0]);
  events_.reset(ends[1]);
  for (std::uint32_t i = 0; i < 2; ++i) {
    state_[kConnector + i] = {{"CRTC_ID", 0}};
    state_[kCrtc + i] = {{"MODE_ID", 0}, {"ACTIVE", 0}, {"OUT_FENCE_PTR", 0}};
    state_[kPlane + i] = {{"type", DRM_PLANE_TYPE_PRIMARY},
                          {"FB_ID", 0},
                          {"CRTC_ID", 0},
                          {"SRC_W", 0},
                          {"CRTC_W", 0},
                          {"CRTC_H", 0},
                          {"FB_DAMAGE_CLIPS", 0},
                          {"IN_FORMATS", kFormatsBlob},
                          {"IN_FENCE_FD", kNoFence}};
  }
  state_[kCursor] = {{"type", DRM_PLANE_TYPE_CURSOR}, {"FB_ID", 0}, {"CRTC_ID", 0}};
  modes_[0] = {timings(64, 48, 200), timings(40, 30, 100)};
  current = this;
  scanner_ = std::thread([this] { scan_out(); });
}

FakeDrm::~FakeDrm() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
  }
  changed_.notify_all();
  scanner_.join();
  current = nullptr;
}

drmModeModeInfo FakeDrm::timings(int width, int height, int hertz) {
  return {.clock = static_cast<std::uint32_t>(hertz * 10),
          .hdisplay = static_cast<std::uint16_t>(width),
          .htotal = 100,
          .vdisplay = static_cast<std::uint16_t>(height),
          .vtotal = 100};
}

Duration FakeDrm::Crtc::period() const {
  return Duration(1'000'000LL * mode->htotal * mode->vtotal / mode->clock);
}

OutputSettings FakeDrm::output_settings() const {
  return {.kind = OutputKind::Kms,
          .displays = {{.width = 64, .height = 48}},
          .device_fd = device_.get()};
}

void FakeDrm::plug(int connector, std::vector<drmModeModeInfo> modes) {
  const std::lock_guard lock(mutex_);
  modes_[connector] = std::move(modes);
}

void FakeDrm::show_splash(const drmModeModeInfo& mode, bool on_both_connectors) {
  const std::lock_guard lock(mutex_);
  if (on_both_connectors) state_[kConnector + 1]["CRTC_ID"] = kCrtc + 1;
  state_[kConnector]["CRTC_ID"] = state_[kPlane + 1]["CRTC_ID"] = kCrtc + 1;
  state_[kCursor]["CRTC_ID"] = kCrtc + 1;
  state_[kCursor]["FB_ID"] = state_[kPlane + 1]["FB_ID"] = kSplashFramebuffer;
  state_[kCrtc + 1]["ACTIVE"] = 1;
  crtcs_[1] = {mode, monotonic_now(), kSplashFramebuffer};
}

void FakeDrm::set_faults(const Faults& faults) {
  const std::lock_guard lock(mutex_);
  faults_ = faults;
}

FakeDrm::Counts FakeDrm::counts() {
  const std::lock_guard lock(mutex_);
  counts_.framebuffers = static_cast<int>(framebuffers_.size());
  counts_.blobs = static_cast<int>(blobs_.size());
  return counts_;
}

std::optional<std::uint32_t> FakeDrm::color(int connector, int x) {
  const std::lock_guard lock(mutex_);
  const std::uint64_t crtc = state_[kConnector + connector]["CRTC_ID"];
  if (crtc == 0 || !framebuffers_.contains(crtcs_[crtc - kCrtc].shown)) return {};
  const auto& [layout, memory] = framebuffers_[crtcs_[crtc - kCrtc].shown];
  std::uint32_t pixel = 0;
  const int bytes = layout.pixel_format == DRM_FORMAT_RGB565 ? 2 : 4;
  if (pread(memory.get(), &pixel, bytes, x * bytes) < 0) return {};
  return pixel;
}

bool FakeDrm::cursor_shows() {
  const std::lock_guard lock(mutex_);
  return state_[kCursor]["FB_ID"] != 0;
}

bool FakeDrm::is_attached(int connector) {
  const std::lock_guard lock(mutex_);
  return state_[kConnector + connector]["CRTC_ID"] != 0;
}

int FakeDrm::file_to_map(int fd, off_t offset) {
  if (inode_of(fd) != inode_of(device_.get())) return -1;
  const std::lock_guard lock(mutex_);
  return handles_.at(offset >> kPageBits).get();
}

std::optional<int> FakeDrm::handle(int fd, unsigned long request, void* argument) {
  if (request == DMA_BUF_SET_NAME) return 0;  // Our "dma-bufs" are memfds.
  if (inode_of(fd) != inode_of(device_.get())) return {};
  const std::lock_guard lock(mutex_);
  const int error = describe(request, argument);
  return error == ENOTTY ? manage(request, argument) : error;
}

int FakeDrm::describe(unsigned long request, void* argument) {
  using Ids = std::vector<std::uint32_t>;
  if (request == DRM_IOCTL_MODE_GETRESOURCES) {
    auto& card = as<drm_mode_card_res>(argument);
    give(Ids{kCrtc, kCrtc + 1}, card.crtc_id_ptr, card.count_crtcs);
    give(Ids{kConnector, kConnector + 1}, card.connector_id_ptr, card.count_connectors);
  } else if (request == DRM_IOCTL_MODE_GETCONNECTOR) {
    auto& connector = as<drm_mode_get_connector>(argument);
    const std::uint32_t index = connector.connector_id - kConnector;
    give(modes_[index], connector.modes_ptr, connector.count_modes);
    give(Ids{kEncoder + index}, connector.encoders_ptr, connector.count_encoders);
    connector.connector_type = DRM_MODE_CONNECTOR_HDMIA;
    connector.connector_type_id = index + 1;
    connector.connection = modes_[index].empty() ? DRM_MODE_DISCONNECTED : DRM_MODE_CONNECTED;
  } else if (request == DRM_IOCTL_MODE_GETENCODER) {
    as<drm_mode_get_encoder>(argument).possible_crtcs = 3;
  } else if (request == DRM_IOCTL_MODE_GETCRTC) {
    auto& answer = as<drm_mode_crtc>(argument);
    const Crtc& crtc = crtcs_[answer.crtc_id - kCrtc];
    answer.fb_id = crtc.shown;
    answer.mode_valid = crtc.mode ? 1 : 0;
    if (crtc.mode) std::memcpy(&answer.mode, &*crtc.mode, sizeof(answer.mode));
  } else if (request == DRM_IOCTL_MODE_GETPLANERESOURCES) {
    auto& planes = as<drm_mode_get_plane_res>(argument);
    give(Ids{kPlane, kPlane + 1, kCursor}, planes.plane_id_ptr, planes.count_planes);
  } else if (request == DRM_IOCTL_MODE_GETPLANE) {
    auto& plane = as<drm_mode_get_plane>(argument);
    plane.crtc_id = state_[plane.plane_id]["CRTC_ID"];
    plane.possible_crtcs = plane.plane_id == kPlane ? 1 : 2;
    give(faults_.no_rgb565 ? Ids{DRM_FORMAT_XRGB8888} : Ids{DRM_FORMAT_XRGB8888, DRM_FORMAT_RGB565},
         plane.format_type_ptr, plane.count_format_types);
  } else if (request == DRM_IOCTL_MODE_OBJ_GETPROPERTIES) {
    auto& object = as<drm_mode_obj_get_properties>(argument);
    Ids ids;
    std::vector<std::uint64_t> values;
    for (const auto& [name, value] : state_[object.obj_id]) {
      ids.push_back(kFirstProperty + (std::find(kProperties.begin(), kProperties.end(), name) -
                                      kProperties.begin()));
      values.push_back(value);
    }
    give(ids, object.props_ptr, object.count_props);
    give(values, object.prop_values_ptr, object.count_props);
  } else if (request == DRM_IOCTL_MODE_GETPROPERTY) {
    auto& property = as<drm_mode_get_property>(argument);
    kProperties.at(property.prop_id - kFirstProperty).copy(property.name, sizeof(property.name));
  } else if (request == DRM_IOCTL_MODE_GETPROPBLOB) {
    auto& blob = as<drm_mode_get_blob>(argument);
    if (blob.blob_id != kFormatsBlob) return ENOENT;
    if (std::exchange(blob.length, sizeof(FormatsBlob)) == sizeof(FormatsBlob))
      *at<FormatsBlob>(blob.data) = {};
  } else if (request == DRM_IOCTL_GET_CAP) {
    auto& cap = as<drm_get_cap>(argument);
    if (cap.capability != DRM_CAP_PRIME) return EINVAL;
    cap.value = faults_.no_export ? 0 : DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
  } else if (request == DRM_IOCTL_CRTC_GET_SEQUENCE) {
    auto& answer = as<drm_crtc_get_sequence>(argument);
    const Crtc& crtc = crtcs_[answer.crtc_id - kCrtc];
    if (faults_.no_vblank || !crtc.mode) return faults_.no_vblank ? EOPNOTSUPP : EINVAL;
    const std::int64_t refreshes = crtc.refreshes();
    answer.sequence = kFirstSequence + refreshes;
    answer.sequence_ns = (crtc.lit_at + refreshes * crtc.period()).time_since_epoch().count();
    if (faults_.no_counter_time) answer.sequence_ns = 0;
  } else {
    return ENOTTY;
  }
  return 0;
}

int FakeDrm::manage(unsigned long request, void* argument) {
  switch (request) {
    case DRM_IOCTL_SET_CLIENT_CAP:
      return 0;
    case DRM_IOCTL_AUTH_MAGIC:  // How libdrm asks whether we are master.
      return faults_.other_master ? EACCES : EINVAL;
    case DRM_IOCTL_SET_MASTER:
      return faults_.other_master ? EBUSY : 0;
    case DRM_IOCTL_MODE_CREATE_DUMB: {
      auto& dumb = as<drm_mode_create_dumb>(argument);
      dumb.pitch = (dumb.width * dumb.bpp / 8 + 511) / 512 * 512;
      dumb.size = dumb.pitch * dumb.height;
      dumb.handle = next_id_++;
      handles_[dumb.handle].reset(memfd_create("dumb", MFD_CLOEXEC));
      return ftruncate(handles_[dumb.handle].get(), static_cast<off_t>(dumb.size));
    }
    case DRM_IOCTL_MODE_MAP_DUMB: {
      auto& place = as<drm_mode_map_dumb>(argument);
      place.offset = place.handle << kPageBits;
      return 0;
    }
    case DRM_IOCTL_PRIME_HANDLE_TO_FD: {
      if (faults_.no_export) return ENOSYS;
      auto& prime = as<drm_prime_handle>(argument);
      prime.fd = dup(handles_.at(prime.handle).get());
      return 0;
    }
    case DRM_IOCTL_PRIME_FD_TO_HANDLE: {
      if (faults_.no_export) return ENOSYS;
      auto& prime = as<drm_prime_handle>(argument);
      prime.handle = next_id_++;
      handles_[prime.handle].reset(dup(prime.fd));
      return 0;
    }
    case DRM_IOCTL_MODE_DESTROY_DUMB:
    case DRM_IOCTL_GEM_CLOSE:
      return handles_.erase(as<std::uint32_t>(argument)) == 1 ? 0 : EINVAL;
    case DRM_IOCTL_MODE_ADDFB2: {
      auto& layout = as<drm_mode_fb_cmd2>(argument);
      const bool tiled = layout.modifier[0] != 0;
      if (layout.pitches[0] % 512 != 0 || tiled != (layout.flags == DRM_MODE_FB_MODIFIERS) ||
          tiled != (layout.handles[1] != 0) || layout.modifier[1] != layout.modifier[0])
        return EINVAL;
      layout.fb_id = next_id_++;
      framebuffers_[layout.fb_id] = {layout, OwnedFd(dup(handles_.at(layout.handles[0]).get()))};
      return 0;
    }
    case DRM_IOCTL_MODE_RMFB:
      return framebuffers_.erase(as<std::uint32_t>(argument)) == 1 ? 0 : ENOENT;
    case DRM_IOCTL_MODE_CREATEPROPBLOB: {
      auto& blob = as<drm_mode_create_blob>(argument);
      blob.blob_id = next_id_++;
      blobs_[blob.blob_id].assign(at<char>(blob.data), blob.length);
      return 0;
    }
    case DRM_IOCTL_MODE_DESTROYPROPBLOB:
      return blobs_.erase(as<std::uint32_t>(argument)) == 1 ? 0 : ENOENT;
    case DRM_IOCTL_MODE_SETCRTC:
      counts_.restored_framebuffer = as<drm_mode_crtc>(argument).fb_id;
      counts_.restored_connectors = as<drm_mode_crtc>(argument).count_connectors;
      return 0;
    case DRM_IOCTL_MODE_ATOMIC:
      return commit(as<drm_mode_atomic>(argument));
    default:
      return ENOTTY;
  }
}

int FakeDrm::commit(const drm_mode_atomic& request) {
  if (faults_.other_master) return EACCES;
  if (!faults_.commit_errors.empty()) {
    const int error = faults_.commit_errors.front();
    faults_.commit_errors.erase(faults_.commit_errors.begin());
    return error;
  }
  State next = state_;
  int crtc = -1;
  for (std::uint32_t object = 0, property = 0; object < request.count_objs; ++object) {
    const std::uint32_t id = at<std::uint32_t>(request.objs_ptr)[object];
    if (id == kPlane || id == kPlane + 1) crtc = static_cast<int>(id - kPlane);
    for (std::uint32_t i = 0; i < at<std::uint32_t>(request.count_props_ptr)[object]; ++i) {
      const auto name =
          kProperties.at(at<std::uint32_t>(request.props_ptr)[property] - kFirstProperty);
      next.at(id).at(std::string(name)) = at<std::uint64_t>(request.prop_values_ptr)[property++];
    }
  }
  if (crtc < 0 || (request.flags & DRM_MODE_PAGE_FLIP_ASYNC) != 0) return EINVAL;
  bool modeset = false;
  if ((request.flags & DRM_MODE_ATOMIC_TEST_ONLY) != 0)
    return check(next, crtc, request.flags, modeset);
  if (crtcs_[crtc].pending && (request.flags & DRM_MODE_ATOMIC_NONBLOCK) != 0) return EBUSY;
  if (crtcs_[crtc].pending) complete(crtc);
  if (const int error = check(next, crtc, request.flags, modeset); error != 0) return error;
  counts_.commits_allowing_modeset += (request.flags & DRM_MODE_ATOMIC_ALLOW_MODESET) != 0 ? 1 : 0;
  apply(next, crtc, request, modeset);
  return 0;
}

int FakeDrm::check(State& next, int crtc, std::uint32_t flags, bool& modeset) {
  const std::optional<drmModeModeInfo>& before = crtcs_[crtc].mode;
  const bool active = next[kCrtc + crtc]["ACTIVE"] != 0;
  const auto blob = blobs_.find(next[kCrtc + crtc]["MODE_ID"]);
  const auto* mode = blob != blobs_.end() ? reinterpret_cast<drmModeModeInfo*>(blob->second.data())
                     : before             ? &*before
                                          : nullptr;
  modeset = active != before.has_value() || next[kConnector] != state_[kConnector] ||
            next[kConnector + 1] != state_[kConnector + 1] ||
            (active && std::memcmp(mode, &*before, sizeof(*mode)) != 0);
  if (modeset && (flags & DRM_MODE_ATOMIC_ALLOW_MODESET) == 0) return EINVAL;
  const bool drives = next[kConnector]["CRTC_ID"] == kCrtc + crtc ||
                      next[kConnector + 1]["CRTC_ID"] == kCrtc + crtc;
  if (drives != active) return EINVAL;
  if (!active) return 0;
  auto& plane = next[kPlane + crtc];
  if (!framebuffers_.contains(plane["FB_ID"])) return ENOENT;
  const drm_mode_fb_cmd2& layout = framebuffers_[plane["FB_ID"]].first;
  const bool covers = mode != nullptr && plane["CRTC_ID"] == kCrtc + crtc &&
                      plane["CRTC_W"] == mode->hdisplay && plane["CRTC_H"] == mode->vdisplay &&
                      plane["SRC_W"] == plane["CRTC_W"] << 16 && layout.width == mode->hdisplay;
  if (!covers || (layout.modifier[0] != 0 && faults_.no_bandwidth)) return EINVAL;
  if (modeset && (flags & DRM_MODE_ATOMIC_TEST_ONLY) == 0) crtcs_[crtc] = {*mode, monotonic_now()};
  return 0;
}

void FakeDrm::apply(State& next, int crtc, const drm_mode_atomic& request, bool modeset) {
  auto& plane = next[kPlane + crtc];
  counts_.modesets += modeset ? 1 : 0;
  if (next[kCrtc + crtc]["ACTIVE"] == 0) {
    crtcs_[crtc] = {};
  } else {
    Flip flip{static_cast<std::uint32_t>(plane["FB_ID"]), request.user_data};
    const std::uint64_t fence = std::exchange(plane["IN_FENCE_FD"], kNoFence);
    if (fence != kNoFence) flip.in_fence.reset(dup(static_cast<int>(fence)));
    if (const std::uint64_t address = std::exchange(next[kCrtc + crtc]["OUT_FENCE_PTR"], 0)) {
      flip.out_fence.reset(eventfd(0, EFD_CLOEXEC));
      *at<int>(address) = dup(flip.out_fence.get());
    }
    counts_.last_damage.clear();
    if (const std::uint64_t clips = std::exchange(plane["FB_DAMAGE_CLIPS"], 0)) {
      const auto* first = reinterpret_cast<const PixelRect*>(blobs_.at(clips).data());
      counts_.last_damage.assign(first, first + blobs_.at(clips).size() / sizeof(PixelRect));
    }
    if (faults_.stuck_flips-- <= 0) crtcs_[crtc].pending = std::move(flip);
  }
  state_ = next;
  changed_.notify_all();
}

void FakeDrm::scan_out() {
  std::unique_lock lock(mutex_);
  std::array<std::optional<Instant>, 2> due;
  while (!ending_) {
    Instant wake = monotonic_now() + std::chrono::hours(1);
    for (int i = 0; i < 2; ++i) {
      const Crtc& crtc = crtcs_[i];
      const bool ready =
          crtc.pending && (!crtc.pending->in_fence || has_signalled(crtc.pending->in_fence));
      if (ready && (faults_.no_vblank || (due[i] && monotonic_now() >= *due[i]))) complete(i);
      if (!crtc.pending || !ready) due[i].reset();
      if (!crtc.pending) continue;
      const Instant next = crtc.lit_at + (crtc.refreshes() + 1) * crtc.period();
      if (ready && !due[i]) due[i] = next;
      wake = std::min(wake, due[i].value_or(next));
    }
    changed_.wait_until(lock, wake);
  }
}

void FakeDrm::complete(int index) {
  Crtc& crtc = crtcs_[index];
  const Flip flip = std::move(*std::exchange(crtc.pending, std::nullopt));
  crtc.shown = flip.framebuffer;
  ++counts_.flips;
  if (const auto shown = framebuffers_.find(crtc.shown); shown != framebuffers_.end()) {
    counts_.shown_modifier = shown->second.first.modifier[0];
    std::uint32_t pixel = 0;
    if (pread(shown->second.second.get(), &pixel, sizeof pixel, 0) > 0) ++counts_.colors[pixel];
  }
  eventfd_write(flip.out_fence.get(), 1);
  if (faults_.lost_events-- > 0) return;
  const std::int64_t refreshes = crtc.refreshes();
  const std::int64_t microseconds =
      (crtc.lit_at + refreshes * crtc.period()).time_since_epoch().count() / 1000;
  const drm_event_vblank event{
      .base = {DRM_EVENT_FLIP_COMPLETE, sizeof(drm_event_vblank)},
      .user_data = flip.token,
      .tv_sec = static_cast<std::uint32_t>(microseconds / 1'000'000),
      .tv_usec = static_cast<std::uint32_t>(microseconds % 1'000'000),
      .sequence = faults_.no_vblank ? 0 : static_cast<std::uint32_t>(kFirstSequence + refreshes),
      .crtc_id = kCrtc + index};
  send(events_.get(), &event, sizeof(event), MSG_NOSIGNAL);
}

}  // namespace steadylight::present
