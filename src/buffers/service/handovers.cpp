#include "buffers/service/handovers.h"

#include <linux/sockios.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>

#include <array>

#include "buffers/limits.h"

namespace steadylight::buffers::service {
namespace {

// These keep one user's unread descriptors well under 1024, the usual limit on open files.
constexpr std::uint64_t kUnaskedPerProcess = kMaxBuffers;
constexpr std::uint64_t kUnaskedInAll = 256;
constexpr std::uint64_t kUnreadPerProcess = 2 * kMaxBuffers;

bool peer_has_read_all(const OwnedFd& socket) {
  // The kernel wakes us while it still counts one byte of the packet that it is freeing.
  int queued = 0;
  return ::ioctl(socket.get(), SIOCOUTQ, &queued) == 0 && queued <= 1;
}

}  // namespace

void Handovers::offer(Link& view, Payer reader, wire::Allocated result, std::vector<int> fds) {
  Parcel parcel{&view, {.body = std::move(result)}, std::move(fds)};
  if (parcel.fds.empty()) return view.send(parcel.reply);
  const Address address{reader, view.cookie()};
  if (may_send(address, parcel)) return send(reader, parcel);
  view.send({.body = wire::Withheld{}});
  withheld_.emplace(address, std::move(parcel));
  view.withheld = {nullptr, [this, address](void*) {
                     withheld_.erase(address);
                     asked_.erase(address);
                   }};
}

void Handovers::ask(const Link& view, Payer reader) {
  const Address address{reader, view.cookie()};
  if (!withheld_.contains(address)) return;
  asked_.insert(address);
  release(address);
}

void Handovers::notice_reads() {
  std::array<epoll_event, 64> events;
  const int count = ::epoll_wait(fd(), events.data(), events.size(), 0);
  std::set<Payer> readers;
  for (int index = 0; index < count; ++index) {
    const auto unread = unread_.find(events[index].data.u64);
    if (!peer_has_read_all(*unread->second.socket)) continue;
    ::epoll_ctl(fd(), EPOLL_CTL_DEL, unread->second.socket->get(), nullptr);
    readers.insert(unread->second.reader);
    unread_.erase(unread);
  }
  if (readers.empty()) return;
  for (auto next = asked_.begin(); next != asked_.end();) release(*next++);
  for (const Payer reader : readers) release_in_order(reader);
}

bool Handovers::may_send(const Address& address, const Parcel& parcel) const {
  const Payer reader = address.first;
  const std::uint64_t more = parcel.fds.size();
  const std::uint64_t of_process = accounts_.of_process(reader).unread + more;
  if (!asked_.contains(address))
    return of_process <= kUnaskedPerProcess && accounts_.total().unread + more <= kUnaskedInAll;
  return of_process <= kUnreadPerProcess &&
         accounts_.of_user(reader.user).unread + more <= kSharesPerUser * kUnreadPerProcess;
}

void Handovers::send(Payer reader, const Parcel& parcel) {
  Link& view = *parcel.view;
  Outcome<Charge> charge = accounts_.charge(reader, {.unread = parcel.fds.size()});
  if (!charge) return view.cut_off(charge.error());
  view.send(parcel.reply, parcel.fds);
  // A packet that is read or dropped frees room for writing, which is an edge. So is this call.
  epoll_event event{EPOLLOUT | EPOLLET, {.u64 = view.cookie()}};
  if (::epoll_ctl(fd(), EPOLL_CTL_ADD, view.fd(), &event) != 0)
    return view.cut_off(refuse_errno("epoll_ctl").value());
  unread_[view.cookie()] = {view.socket(), reader, std::move(*charge)};
}

bool Handovers::release(Address address) {
  const Parcel& parcel = withheld_.at(address);
  if (!may_send(address, parcel)) return false;
  send(address.first, parcel);
  parcel.view->withheld.reset();
  return true;
}

void Handovers::release_in_order(Payer reader) {
  for (auto next = withheld_.lower_bound({reader, 0});
       next != withheld_.end() && next->first.first == reader;)
    if (!release(next++->first)) return;
}

}  // namespace steadylight::buffers::service
