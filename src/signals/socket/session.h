#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "signals/table/feed.h"

namespace steadylight::signals {

using StatusSource = std::function<std::string()>;

/// The line protocol with one client, apart from any socket.
class Session {
 public:
  static constexpr std::size_t kMaxRequestBytes = 1024;
  static constexpr std::size_t kMaxUnsentBytes = 1 << 20;

  /// Borrows both. `status` may be empty.
  Session(Feed& feed, const StatusSource& status) : feed_(&feed), status_(&status) {}

  /// Carries out each line that `bytes` completes.
  void receive(std::string_view bytes, Instant now);

  std::string& unsent() { return unsent_; }
  /// A client that reads no answers gets no more, but may go on setting.
  void mute();
  bool muted() const { return muted_; }

 private:
  Result<std::string> answer(std::string_view request, Instant now);
  Result<> set(std::string_view arguments, Instant now);
  std::string list(Instant now);

  Feed* feed_;
  const StatusSource* status_;
  std::string request_;
  std::string unsent_;
  bool muted_ = false;
};

}  // namespace steadylight::signals
