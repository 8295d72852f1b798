#pragma once

#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "buffers/service/accounts.h"
#include "buffers/service/link.h"

namespace steadylight::buffers::service {

/// Sends views their buffers, and keeps few of them unread at a time.
///
/// Linux counts a descriptor against the sender's user until it is read, even after a hang-up, and
/// past the limit on open files no process of that user can send any. So a process that lags gets
/// further buffers only as it reads, or when it asks for them. It must outlive the links.
class Handovers {
 public:
  Handovers(OwnedFd epoll, Accounts& accounts) : epoll_(std::move(epoll)), accounts_(accounts) {}

  /// `fds` must stay open for as long as the link does.
  void offer(Link& view, Payer reader, wire::Allocated result, std::vector<int> fds);
  /// The client waits for what was withheld from this view, if anything still is.
  void ask(const Link& view, Payer reader);

  /// Readable when a client has read something. Call notice_reads then.
  int fd() const { return epoll_.get(); }
  void notice_reads();

 private:
  using Address = std::pair<Payer, Cookie>;
  struct Parcel {
    Link* view;
    wire::Reply reply;
    std::vector<int> fds;
  };
  struct Unread {
    std::shared_ptr<const OwnedFd> socket;  ///< Only it can tell, so it outlives its link.
    Payer reader;
    Charge charge;
  };

  bool may_send(const Address& address, const Parcel& parcel) const;
  void send(Payer reader, const Parcel& parcel);
  /// False if the parcel stays withheld.
  bool release(Address address);
  void release_in_order(Payer reader);

  OwnedFd epoll_;
  Accounts& accounts_;
  std::map<Address, Parcel> withheld_;
  std::set<Address> asked_;  ///< Of the withheld.
  std::unordered_map<Cookie, Unread> unread_;
};

}  // namespace steadylight::buffers::service
