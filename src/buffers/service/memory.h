#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "buffers/service/accounts.h"

namespace steadylight::buffers::service {

/// Destroying it hangs up the client's pipe.
struct Tracker {
  OwnedFd pipe;
  std::uint32_t remaining = 0;
  Charge charge;
};

/// The buffers of one collection, for as long as any of them exists.
struct Lifetime {
  std::string name;
  std::uint32_t size = 0;
  std::uint32_t existing = 0;
  bool collection_ended = false;
  std::vector<Tracker> trackers;

  void track(Tracker tracker);
};

/// The service's own hold on a collection's buffers.
class BufferSet {
 public:
  BufferSet(Allocation allocation, std::shared_ptr<Lifetime> lifetime)
      : allocation_(std::move(allocation)), lifetime_(std::move(lifetime)) {}
  ~BufferSet() { lifetime_->collection_ended = true; }

  const Settings& settings() const { return allocation_.settings; }
  MemoryKind kind() const { return allocation_.buffers[0].kind; }
  Lifetime& lifetime() const { return *lifetime_; }
  /// Read-only ones for a reader, where the kind of memory has them.
  Outcome<std::vector<int>> descriptors_for(Access access);

 private:
  Allocation allocation_;
  std::vector<OwnedFd> read_only_;
  std::shared_ptr<Lifetime> lifetime_;
};

/// The heaps, and every buffer from them that still exists.
class Memory {
 public:
  Memory(std::vector<std::unique_ptr<Heap>> heaps, const ServeOptions& options, Accounts& accounts,
         OwnedFd inotify);

  const Platform& platform() const { return platform_; }
  Outcome<> check_grant(const std::string& heap, uid_t user) const;
  Outcome<std::unique_ptr<BufferSet>> allocate(const Settings& settings, const std::string& name,
                                               Payer payer);

  /// Readable when a buffer is gone. Call forget_gone_buffers then.
  int fd() const { return inotify_.get(); }
  void forget_gone_buffers();
  /// Those that outlive their collections.
  std::vector<const Lifetime*> lingering() const;

 private:
  struct Watch {
    std::shared_ptr<Lifetime> lifetime;
    std::shared_ptr<void> lease;
    Charge charge;
  };

  void forget(int watch);

  std::vector<std::unique_ptr<Heap>> heaps_;
  Platform platform_;
  std::vector<HeapGrant> grants_;
  Accounts& accounts_;
  OwnedFd inotify_;
  std::map<int, Watch> watches_;
};

}  // namespace steadylight::buffers::service
