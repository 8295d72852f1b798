#include "buffers/service/accounts.h"

namespace steadylight::buffers::service {
namespace {

void add_spending(Spending& balance, const Spending& amount, int sign) {
  balance.nodes += sign * amount.nodes;
  balance.buffers += sign * amount.buffers;
  balance.bytes += sign * amount.bytes;
  balance.unread += sign * amount.unread;
}

template <typename Key>
void book_under(std::map<Key, Spending>& balances, Key key, const Spending& amount, int sign) {
  const auto entry = balances.try_emplace(key).first;
  add_spending(entry->second, amount, sign);
  if (entry->second == Spending{}) balances.erase(entry);
}

template <typename Key>
Spending balance_under(const std::map<Key, Spending>& balances, Key key) {
  const auto found = balances.find(key);
  return found == balances.end() ? Spending{} : found->second;
}

Outcome<> check_balance(const Spending& balance, const ClientLimits& limits, std::uint64_t shares,
                        std::string_view kind, std::int64_t id) {
  const auto check = [&](std::uint64_t has, std::uint64_t limit, const char* what) -> Outcome<> {
    if ((has + shares - 1) / shares <= limit) return {};
    return refuse(Code::NoMemory, "{} {} is at its limit of {} {}", kind, id, shares * limit, what);
  };
  SL_TRY(check(balance.nodes, limits.nodes, "nodes, connections and trackers"));
  SL_TRY(check(balance.buffers, limits.buffers, "buffers"));
  return check(balance.bytes, limits.bytes, "bytes");
}

}  // namespace

Outcome<Charge> Accounts::charge(Payer payer, Spending amount) {
  book(payer, amount, 1);
  Charge charge(nullptr, [this, payer, amount](void*) { book(payer, amount, -1); });
  SL_TRY(check_balance(of_process(payer), limits_, 1, "process", payer.process));
  SL_TRY(check_balance(of_user(payer.user), limits_, kSharesPerUser, "user", payer.user));
  return charge;
}

Spending Accounts::of_process(Payer payer) const {
  return balance_under(processes_, payer);
}

Spending Accounts::of_user(uid_t user) const {
  return balance_under(users_, user);
}

void Accounts::book(Payer payer, Spending amount, int sign) {
  book_under(processes_, payer, amount, sign);
  book_under(users_, payer.user, amount, sign);
  add_spending(total_, amount, sign);
}

}  // namespace steadylight::buffers::service
