#pragma once

#include <sys/types.h>

#include <map>
#include <memory>

#include "steadylight/buffers/serve.h"

namespace steadylight::buffers::service {

struct Spending {
  std::uint64_t nodes = 0;
  std::uint64_t buffers = 0;
  std::uint64_t bytes = 0;
};

/// Refunds its spending when the last copy goes.
using Charge = std::shared_ptr<void>;

/// What each client process has. It must outlive its charges.
class Accounts {
 public:
  explicit Accounts(ClientLimits limits) : limits_(limits) {}

  /// NoMemory past a limit.
  Outcome<Charge> charge(pid_t client, Spending amount);
  /// Only those that have something.
  const std::map<pid_t, Spending>& balances() const { return balances_; }

 private:
  void refund(pid_t client, Spending amount);

  ClientLimits limits_;
  std::map<pid_t, Spending> balances_;
};

}  // namespace steadylight::buffers::service
