#include <linux/netlink.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/log.h"
#include "base/nearest_name.h"
#include "present/kms/kms_screen.h"
#include "present/kms/pick_mode.h"
#include "present/output/drivers.h"

namespace steadylight::present {
namespace {

Result<OwnedFd> open_uevent_socket() {
  constexpr std::uint32_t kKernelGroup = 1;
  OwnedFd uevents(
      socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT));
  const sockaddr_nl address{.nl_family = AF_NETLINK, .nl_groups = kKernelGroup};
  if (!uevents ||
      bind(uevents.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0) {
    return fail_errno("hot-plug will go unnoticed: cannot listen to the kernel's events");
  }
  return uevents;
}

/// Reads all that waits. Not every change is marked HOTPLUG=1, so any event of DRM counts.
bool drain_drm_uevents(int uevents) {
  bool of_drm = false;
  std::array<char, 8192> message;
  while (true) {
    const ssize_t size = recv(uevents, message.data(), message.size(), 0);
    if (size < 0 && errno != ENOBUFS) return of_drm;
    of_drm |= size < 0 || std::string_view(message.data(), size).find("SUBSYSTEM=drm") !=
                              std::string_view::npos;
  }
}

class KmsOutput final : public EventLoop {
 public:
  explicit KmsOutput(std::shared_ptr<Card> card)
      : EventLoop(OutputKind::Kms, false), card_(std::move(card)) {}

  Result<> open(const OutputSettings& settings) {
    SL_TRY(open_descriptors());
    SL_TRY(watch(card()));
    if (auto uevents = open_uevent_socket()) {
      uevents_ = std::move(*uevents);
      SL_TRY(watch(uevents_.get()));
    } else {
      log_warning("{}", uevents.error().message);
    }
    const std::vector<DrmConnector> connectors = read_connectors(card());
    for (const DisplaySettings& display : settings.displays) {
      SL_TRY(check_connector(connectors, display));
      SL_TRY_ASSIGN(const ModeRequest request, read_mode_request(display));
      displays_.push_back(&add_screen<KmsScreen>(card_, display, request.mode(display.layout)));
    }
    for (KmsScreen* display : displays_) SL_TRY(connect(*display, connectors));
    for (const KmsScreen* display : displays_) {
      if (display->route() != nullptr) continue;
      const std::string problem = fmt::format(
          "no screen is connected to {}; plug one in, or name another device or connector",
          display->name());
      const bool any_lit = std::any_of(displays_.begin(), displays_.end(),
                                       [](const KmsScreen* other) { return other->visible(); });
      if (settings.kind == OutputKind::Auto && !any_lit) return fail("{}", problem);
      log_warning("{} (waiting for one)", problem);
    }
    while (next_event()) {  // How it starts is no news.
    }
    return {};
  }

  void rescan() override {
    const std::vector<DrmConnector> connectors = read_connectors(card());
    for (KmsScreen* display : displays_) {
      if (display->route() != nullptr) check_screen(*display, connectors);
    }
    for (KmsScreen* display : displays_) {
      if (display->route() != nullptr) continue;
      if (auto connected = connect(*display, connectors); !connected) {
        log_warning("{}", connected.error().message);
      } else if (display->route() != nullptr) {
        log_info("{} is connected", display->name());
      }
    }
  }

 private:
  int card() const { return card_->fd.get(); }

  Result<> check_connector(const std::vector<DrmConnector>& connectors,
                           const DisplaySettings& display) const {
    std::vector<std::string> known;
    for (const DrmConnector& connector : connectors) {
      if (!is_asked_for(*connector, display)) {
        known.push_back(connector_name(*connector));
      } else if (!display.connector.empty() && is_reserved(*connector)) {
        return fail("two displays name the connector {}", display.connector);
      } else {
        return {};
      }
    }
    if (known.empty()) return fail("{} has no connectors; name another device", card_->name);
    return fail("{} has no connector '{}'{}", card_->name, display.connector,
                nearest_name_hint(display.connector, known));
  }

  bool is_reserved(const drmModeConnector& connector) const {
    return std::any_of(displays_.begin(), displays_.end(), [&](const KmsScreen* display) {
      return display->settings().connector.empty()
                 ? display->route() != nullptr &&
                       display->route()->connector.id() == connector.connector_id
                 : is_asked_for(connector, display->settings());
    });
  }

  /// Succeeds, with no route, if there is no screen for it.
  Result<> connect(KmsScreen& display, const std::vector<DrmConnector>& connectors) {
    const drmModeConnector* best = nullptr;
    for (const DrmConnector& connector : connectors) {
      if (!has_screen(*connector) || !is_asked_for(*connector, display.settings())) continue;
      if (display.settings().connector.empty() && is_reserved(*connector)) continue;
      // "Connected" sorts before "unknown", which is all that some panels can say.
      if (best == nullptr || connector->connection < best->connection) best = connector.get();
    }
    if (best == nullptr) return {};
    std::vector<const Route*> routes;
    for (const KmsScreen* other : displays_) {
      if (other->route() != nullptr) routes.push_back(other->route());
    }
    SL_TRY_ASSIGN(Route route, find_route(card(), *best, display.settings(), routes));
    display.plug(std::move(route));
    return {};
  }

  void check_screen(KmsScreen& display, const std::vector<DrmConnector>& connectors) const {
    const Route& route = *display.route();
    const auto found = std::find_if(
        connectors.begin(), connectors.end(),
        [&](const auto& connector) { return connector->connector_id == route.connector.id(); });
    const DrmObject now(card(), route.connector.id());
    const bool swapped = found != connectors.end() && (*found)->count_modes > 0 &&
                         !same_timings((*found)->modes[0], route.first_listed);
    if (found == connectors.end() || !has_screen(**found) || swapped) {
      log_warning("{} was unplugged", display.name());
      display.unplug();
    } else if (now.value_of("link-status") == DRM_MODE_LINK_STATUS_BAD) {
      display.relight();
    }
  }

  Result<> on_readable(int fd) override {
    if (fd == uevents_.get() && drain_drm_uevents(fd)) rescan();
    return fd == card() ? read_flip_events() : Result<>();
  }

  /// drmHandleEvent would take each event's token for a pointer.
  Result<> read_flip_events() {
    std::array<std::byte, 1024> bytes;
    const ssize_t size = read(card(), bytes.data(), bytes.size());
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return {};
    if (size <= 0) return fail("{} is gone", card_->name);
    for (std::size_t at = 0; at + sizeof(drm_event_vblank) <= static_cast<std::size_t>(size);) {
      drm_event_vblank event;
      std::memcpy(&event, &bytes[at], sizeof(event));
      at += std::max<std::size_t>(event.base.length, sizeof(drm_event));
      if (event.base.type != DRM_EVENT_FLIP_COMPLETE) continue;
      for (KmsScreen* display : displays_) display->on_flip_event(event);
    }
    return {};
  }

  std::shared_ptr<Card> card_;
  OwnedFd uevents_;
  std::vector<KmsScreen*> displays_;
};

}  // namespace

Result<std::unique_ptr<Output>> open_kms_output(const OutputSettings& settings) {
  SL_TRY_ASSIGN(std::shared_ptr<Card> card, Card::open(settings));
  auto output = std::make_unique<KmsOutput>(std::move(card));
  SL_TRY(output->open(settings));
  return output;
}

}  // namespace steadylight::present
