#include "present/kms/card.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/log.h"
#include "base/matching_paths.h"
#include "present/kms/route.h"

namespace steadylight::present {
namespace {

Result<std::shared_ptr<Card>> take_card(std::string name, OwnedFd fd, bool inherited) {
  if (drmSetClientCap(fd.get(), DRM_CLIENT_CAP_ATOMIC, 1) != 0) {
    return fail(
        "{} is not a display device with atomic mode setting; name a /dev/dri/card* that is", name);
  }
  if (drmIsMaster(fd.get()) == 0 && drmSetMaster(fd.get()) != 0) {
    return fail(
        "another program is the DRM master of {}; stop the desktop or boot splash that holds it, "
        "switch to a text console, or use --output window",
        name);
  }
  SL_TRY_ASSIGN(OwnedFd for_heap, fd.duplicate());
  auto card = std::make_shared<Card>();
  card->name = std::move(name);
  card->fd = std::move(fd);
  std::uint64_t sharing = 0;
  drmGetCap(card->fd.get(), DRM_CAP_PRIME, &sharing);
  card->heap = (sharing & DRM_PRIME_CAP_EXPORT) != 0 ? buffers::make_dumb_heap(std::move(for_heap))
                                                     : buffers::make_memfd_heap();
  card->inherited = inherited;
  return card;
}

Result<std::shared_ptr<Card>> open_card_at(const std::string& path) {
  OwnedFd fd(::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK));
  if (fd) return take_card(path, std::move(fd), false);
  if (errno == EACCES || errno == EPERM) {
    return fail(
        "no permission to open {}; add this user to the group that owns it (sudo usermod -aG video "
        "$USER) and log in again",
        path);
  }
  return fail_errno(fmt::format("cannot open the display device {}", path));
}

/// 2 if it has a screen for the display, 1 if it has a connector for it, else 0.
int suitability(const Card& card, const DisplaySettings& display) {
  int best = 0;
  for (const DrmConnector& connector : read_connectors(card.fd.get())) {
    if (is_asked_for(*connector, display)) best = std::max(best, has_screen(*connector) ? 2 : 1);
  }
  return best;
}

Result<std::shared_ptr<Card>> open_best_card(const DisplaySettings& display) {
  const std::vector<std::string> paths = matching_paths("/dev/dri/card[0-9]*");
  if (paths.size() == 1) return open_card_at(paths[0]);
  if (paths.empty()) {
    return fail(
        "there is no /dev/dri/card*; load the display's kernel driver, or use another --output");
  }
  std::shared_ptr<Card> best;
  int best_rank = -1;
  // The first card is often a GPU with no display, so each refusal may be the one that matters.
  std::string refusals;
  for (const std::string& path : paths) {
    auto card = open_card_at(path);
    if (!card) {
      refusals += (refusals.empty() ? "" : "\n") + card.error().message;
    } else if (const int rank = suitability(**card, display); rank > best_rank) {
      best = std::move(*card);
      best_rank = rank;
    }
  }
  if (!best) return fail("{}", refusals);
  if (best_rank < 2 && !refusals.empty()) log_warning("{}", refusals);
  return best;
}

}  // namespace

Result<std::shared_ptr<Card>> Card::open(const OutputSettings& settings) {
  if (settings.device_fd) {
    const std::string name = fmt::format("descriptor {}", *settings.device_fd);
    OwnedFd own(fcntl(*settings.device_fd, F_DUPFD_CLOEXEC, 0));
    if (!own) return fail_errno(fmt::format("cannot use the display's {}", name));
    return take_card(name, std::move(own), true);
  }
  return settings.device.empty() ? open_best_card(settings.displays[0])
                                 : open_card_at(settings.device);
}

Result<> add_framebuffer(const std::shared_ptr<Card>& card, std::uint32_t handle,
                         const Tiling& tiling, Framebuffer& framebuffer) {
  const BufferShape& shape = framebuffer.shape;
  // The kernel wants zeros for the planes that the layout does not have.
  std::array<std::uint32_t, Tiling::kMaxPlanes> handles{};
  std::array<std::uint64_t, Tiling::kMaxPlanes> modifiers{};
  std::fill_n(handles.begin(), tiling.planes, handle);
  std::fill_n(modifiers.begin(), tiling.planes, tiling.modifier);
  const int result = drmModeAddFB2WithModifiers(
      card->fd.get(), shape.width, shape.height,
      static_cast<std::uint32_t>(format_of(shape.layout)), handles.data(), tiling.strides.data(),
      tiling.offsets.data(), modifiers.data(), &framebuffer.id,
      tiling.modifier != 0 ? DRM_MODE_FB_MODIFIERS : 0);
  if (result != 0) {
    return fail("{} refuses a {}x{} framebuffer ({}); try another format or mode", card->name,
                shape.width, shape.height, std::strerror(-result));
  }
  framebuffer.registration = std::shared_ptr<void>(
      nullptr, [card, id = framebuffer.id](void*) { drmModeRmFB(card->fd.get(), id); });
  return {};
}

Card::~Card() {
  // A forked child may still hold the descriptor, and must not keep the console dark.
  if (!inherited) drmDropMaster(fd.get());
}

}  // namespace steadylight::present
