#include "app/surfaces/gate.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/log.h"
#include "base/nearest_name.h"

namespace steadylight::app {
namespace {

/// Past this, the one that has been silent longest is dropped.
constexpr std::size_t kMaxNewcomers = 8;
constexpr std::size_t kMaxApplicants = 16;
constexpr Duration kAcceptInterval = std::chrono::milliseconds(2);

}  // namespace

SurfaceGate::SurfaceGate(const GateSettings& settings) : settings_(settings) {
  for (const std::string& path : {settings.public_socket, settings.private_socket})
    if (!path.empty()) open(doors_.emplace_back(Door{path}));
}

SurfaceGate::~SurfaceGate() {
  for (const Door& door : doors_)
    if (door.listener) unlink(door.path.c_str());
}

void SurfaceGate::open(Door& door) const {
  Result<OwnedFd> listener = listen_for_packets(door.path);
  if (!listener) {
    if (!std::exchange(door.complained, true))
      log_warning("{}; producers must wait until that is possible", listener.error().message);
    door.retry = monotonic_now() + std::chrono::seconds(1);
    return;
  }
  door.listener = std::move(*listener);
  const bool shared = std::ranges::any_of(
      settings_.surfaces, [](const SurfaceRules& rules) { return !rules.users.empty(); });
  chmod(door.path.c_str(), shared ? 0666 : 0600);
}

Instant SurfaceGate::watch(std::vector<int>& fds) const {
  const bool rests = monotonic_now() < next_accept_;
  Instant due = rests ? next_accept_ : Instant::max();
  for (const Door& door : doors_) {
    if (!door.listener) due = std::min(due, door.retry);
    if (!rests) fds.push_back(door.listener.get());
  }
  for (const OwnedFd& newcomer : newcomers_) fds.push_back(newcomer.get());
  if (negotiation_.valid()) fds.push_back(negotiation_bell_.fd());
  return due;
}

void SurfaceGate::step(const Admit& admit) {
  const Instant now = monotonic_now();
  const bool rests = now < next_accept_;
  for (Door& door : doors_) {
    if (!door.listener && now >= door.retry) open(door);
    if (!door.listener || rests) continue;
    Result<OwnedFd> peer = accept_connection(door.listener.get());
    if (!peer || *peer) next_accept_ = now + kAcceptInterval;
    if (peer && *peer) newcomers_.push_back(std::move(*peer));
  }
  for (OwnedFd& newcomer : newcomers_)
    if (hear(newcomer, admit)) newcomer.reset();
  std::erase_if(newcomers_, [](const OwnedFd& newcomer) { return !newcomer; });
  while (newcomers_.size() > kMaxNewcomers) newcomers_.pop_front();
  negotiate(admit);
}

bool SurfaceGate::hear(OwnedFd& newcomer, const Admit& admit) {
  Registration wanted;
  Result<Received> received = receive_message(newcomer.get(), wanted);
  if (received && received->state != Transfer::Done) return received->state == Transfer::Closed;
  wanted.tag.back() = '\0';
  const Result<std::size_t> surface = received && wanted.protocol == kSurfaceProtocol
                                          ? surface_for(wanted, newcomer.get())
                                          : fail("it speaks another version of the protocol");
  if (!surface) {
    refuse(newcomer.get(), surface.error());
  } else if (!received->fds.empty()) {
    answer({std::move(newcomer), *surface}, SurfacePool::resume(wanted, std::move(received->fds)),
           admit);
  } else if (applicants_.size() == kMaxApplicants) {
    refuse(newcomer.get(), {"too many producers wait for the buffer service"});
  } else {
    applicants_.push_back({std::move(newcomer), *surface, wanted});
  }
  return true;
}

void SurfaceGate::negotiate(const Admit& admit) {
  if (negotiation_.valid()) negotiation_bell_.answer();
  if (negotiated_.exchange(false)) {
    answer(std::move(applicants_.front()), negotiation_.get(), admit);
    applicants_.pop_front();
  }
  if (negotiation_.valid() || applicants_.empty()) return;
  negotiation_ = std::async(std::launch::async, [this, wanted = applicants_.front().wanted] {
    Result<SurfacePool> pool = SurfacePool::negotiate(wanted, settings_.buffer_service);
    negotiated_ = true;
    negotiation_bell_.ring();
    return pool;
  });
}

void SurfaceGate::answer(Applicant applicant, Result<SurfacePool> pool, const Admit& admit) {
  const Result<> granted = pool ? pool->grant(applicant.socket.get()) : Failure(pool.error());
  if (!granted) return refuse(applicant.socket.get(), granted.error());
  admit(applicant.surface, SurfaceSession(std::move(applicant.socket), std::move(*pool)));
}

void SurfaceGate::refuse(int socket, const Error& cause) {
  send_refusal(socket, cause.message);
  if (std::exchange(last_refusal_, cause.message) != cause.message)
    log_warning("refused a producer: {}", cause.message);
}

Result<std::size_t> SurfaceGate::surface_for(const Registration& wanted, int socket) const {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
    return fail_errno("asking who the producer is");
  const std::string_view tag = wanted.tag.data();
  std::vector<std::string> allowed;
  for (std::size_t index = 0; index < settings_.surfaces.size(); ++index) {
    const SurfaceRules& rules = settings_.surfaces[index];
    if (peer.uid == geteuid() || std::ranges::count(rules.users, peer.uid) != 0) {
      if (rules.tag == tag) return index;
      allowed.push_back(rules.tag);
    } else if (rules.tag == tag) {
      return fail("user {} may not draw '{}'; add it to the surface's 'users'", peer.uid, tag);
    }
  }
  return fail("the app has no surface '{}'{}", tag, nearest_name_hint(tag, allowed));
}

}  // namespace steadylight::app
