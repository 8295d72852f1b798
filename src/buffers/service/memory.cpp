#include "buffers/service/memory.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "buffers/heaps/memfd.h"

namespace steadylight::buffers::service {
namespace {

/// Each buffer ends with two events, and inotify's default queue of 16384 must never overflow.
constexpr std::size_t kMaxServiceBuffers = 8000;

/// The event that comes once the last descriptor, mapping and message in flight is gone.
std::uint32_t last_event(MemoryKind kind) {
  return kind == MemoryKind::Memfd ? IN_DELETE_SELF : IN_CLOSE | IN_ONESHOT;
}

}  // namespace

void Lifetime::track(Tracker tracker) {
  if (existing > tracker.remaining) trackers.push_back(std::move(tracker));
}

Outcome<std::vector<int>> BufferSet::descriptors_for(Access access) {
  std::vector<int> fds;
  if (access == Access::None) return fds;
  for (const Buffer& buffer : allocation_.buffers) {
    const bool restricted = access == Access::Read && buffer.kind == MemoryKind::Memfd;
    if (restricted && read_only_.size() == fds.size()) {
      SL_TRY_ASSIGN(OwnedFd reader, reopen_read_only(buffer.fd));
      read_only_.push_back(std::move(reader));
    }
    fds.push_back(restricted ? read_only_[fds.size()].get() : buffer.fd.get());
  }
  return fds;
}

Memory::Memory(std::vector<std::unique_ptr<Heap>> heaps, const ServeOptions& options,
               Accounts& accounts, OwnedFd inotify)
    : heaps_(std::move(heaps)),
      platform_{.heaps = {}, .format_costs = options.format_costs},
      grants_(options.grants),
      accounts_(accounts),
      inotify_(std::move(inotify)) {
  for (const auto& heap : heaps_) platform_.heaps.push_back(heap->info());
}

Outcome<> Memory::check_grant(const std::string& heap, uid_t user) const {
  bool restricted = false;
  for (const HeapGrant& grant : grants_) {
    if (grant.heap != heap) continue;
    if (grant.uid == user) return {};
    restricted = true;
  }
  if (restricted) return refuse(Code::AccessDenied, "user {} may not use heap {}", user, heap);
  return {};
}

Outcome<std::unique_ptr<BufferSet>> Memory::allocate(const Settings& settings,
                                                     const std::string& name, Payer payer) {
  forget_gone_buffers();
  if (watches_.size() + settings.count > kMaxServiceBuffers)
    return refuse(Code::NoMemory, "the service is at its limit of {} buffers", kMaxServiceBuffers);
  const auto charge_for = [&](std::uint64_t count, std::uint32_t size) {
    return accounts_.charge(payer, {.buffers = count, .bytes = count * whole_pages(size)});
  };
  SL_TRY(charge_for(settings.count, settings.size));  // Refuse before any memory is taken.
  const auto heap = std::ranges::find(platform_.heaps, settings.heap, &HeapInfo::name);
  SL_TRY_ASSIGN(HeapAllocation made,
                allocate_buffers(*heaps_[heap - platform_.heaps.begin()], settings, name));
  const auto lifetime = std::make_shared<Lifetime>(Lifetime{name, made.settings.size});
  for (const Buffer& buffer : made.buffers) {
    SL_TRY_ASSIGN(Charge charge, charge_for(1, buffer.size));
    const int watch =
        ::inotify_add_watch(fd(), descriptor_path(buffer.fd).c_str(), last_event(buffer.kind));
    if (watch < 0) return refuse_errno("cannot watch a buffer");
    watches_[watch] = {lifetime, std::move(made.leases[lifetime->existing++]), std::move(charge)};
  }
  return std::make_unique<BufferSet>(std::move(made), lifetime);
}

void Memory::forget_gone_buffers() {
  // Only files are watched, so no event has a name after it.
  std::array<std::byte, 256 * sizeof(inotify_event)> events;
  for (ssize_t size = 0; (size = ::read(fd(), events.data(), events.size())) > 0;) {
    for (ssize_t at = 0; at < size; at += sizeof(inotify_event)) {
      int watch = 0;
      std::memcpy(&watch, &events[at + offsetof(inotify_event, wd)], sizeof watch);
      forget(watch);
    }
  }
}

void Memory::forget(int watch) {
  const auto found = watches_.find(watch);
  if (found == watches_.end()) return;
  const std::shared_ptr<Lifetime> lifetime = found->second.lifetime;
  watches_.erase(found);
  --lifetime->existing;
  std::erase_if(lifetime->trackers,
                [&](const Tracker& tracker) { return lifetime->existing <= tracker.remaining; });
}

std::vector<const Lifetime*> Memory::lingering() const {
  std::vector<const Lifetime*> found;
  for (const auto& [key, watch] : watches_)
    if (watch.lifetime->collection_ended && (found.empty() || found.back() != watch.lifetime.get()))
      found.push_back(watch.lifetime.get());
  return found;
}

}  // namespace steadylight::buffers::service
