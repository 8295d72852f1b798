#include "buffers/service/accounts.h"

namespace steadylight::buffers::service {

Outcome<Charge> Accounts::charge(pid_t client, Spending amount) {
  Spending& balance = balances_[client];
  balance.nodes += amount.nodes;
  balance.buffers += amount.buffers;
  balance.bytes += amount.bytes;
  Charge charge(nullptr, [this, client, amount](void*) { refund(client, amount); });
  const auto over = [&](std::uint64_t limit, std::string_view what) {
    return refuse(Code::NoMemory, "process {} is at its limit of {} {}", client, limit, what);
  };
  if (balance.nodes > limits_.nodes) return over(limits_.nodes, "nodes, connections and trackers");
  if (balance.buffers > limits_.buffers) return over(limits_.buffers, "buffers");
  if (balance.bytes > limits_.bytes) return over(limits_.bytes, "bytes");
  return charge;
}

void Accounts::refund(pid_t client, Spending amount) {
  Spending& balance = balances_[client];
  balance.nodes -= amount.nodes;
  balance.buffers -= amount.buffers;
  balance.bytes -= amount.bytes;
  if (balance.nodes == 0 && balance.buffers == 0) balances_.erase(client);
}

}  // namespace steadylight::buffers::service
