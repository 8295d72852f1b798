#pragma once

#include <sys/socket.h>

#include <map>
#include <memory>

#include "steadylight/buffers/serve.h"

namespace steadylight::buffers::service {

/// A client process. The user counts too, since all processes in other pid namespaces show as 0.
struct Payer {
  uid_t user = 0;
  pid_t process = 0;

  Payer() = default;
  Payer(const ucred& peer) : user(peer.uid), process(peer.pid) {}
  auto operator<=>(const Payer&) const = default;
};

struct Spending {
  std::uint64_t nodes = 0;
  std::uint64_t buffers = 0;
  std::uint64_t bytes = 0;
  std::uint64_t unread = 0;  ///< Descriptors on their way to the client. Handovers limits them.

  bool operator==(const Spending&) const = default;
};

/// Refunds its spending when the last copy goes.
using Charge = std::shared_ptr<void>;

/// All processes of a user together may have this many times what one may.
inline constexpr std::uint64_t kSharesPerUser = 4;

/// What each client process and each user has. It must outlive its charges.
class Accounts {
 public:
  explicit Accounts(ClientLimits limits) : limits_(limits) {}

  /// NoMemory past a limit.
  Outcome<Charge> charge(Payer payer, Spending amount);
  Spending of_process(Payer payer) const;
  Spending of_user(uid_t user) const;
  const Spending& total() const { return total_; }
  /// Only those that have something.
  const std::map<Payer, Spending>& balances() const { return processes_; }

 private:
  void book(Payer payer, Spending amount, int sign);

  ClientLimits limits_;
  std::map<Payer, Spending> processes_;
  std::map<uid_t, Spending> users_;
  Spending total_;
};

}  // namespace steadylight::buffers::service
