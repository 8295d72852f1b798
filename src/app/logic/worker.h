#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "steadylight/base/clock.h"

namespace steadylight::app {

/// A thread that starts when it is first needed, and its mailbox. Make it the last member of its
/// owner: the destructor tells the thread to finish, and waits for it.
template <typename Mail>
class Worker {
 public:
  struct Delivery {
    std::optional<Mail> mail;
    /// Nothing more will come.
    bool is_last = false;
  };

  explicit Worker(std::function<void()> body) : body_(std::move(body)) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
    }
    changed_.notify_one();
    if (thread_.joinable()) thread_.join();
  }

  void start() {
    if (!thread_.joinable()) thread_ = std::thread(body_);
  }

  /// Calls `write` with the mail that waits, or with new mail. Never waits for the thread's work.
  template <typename Write>
  void post(const Write& write) {
    std::unique_lock lock(mutex_);
    const bool knows_already = mail_.has_value();
    write(knows_already ? *mail_ : mail_.emplace());
    lock.unlock();
    if (!knows_already) changed_.notify_one();
    start();
  }

  // For the thread.
  Delivery take(bool wait_for_mail = true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closing_ || mail_ || !wait_for_mail; });
    return {std::exchange(mail_, std::nullopt), closing_};
  }

  /// Ends early if the thread is to finish.
  void pause(Duration time) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, time, [&] { return closing_; });
  }

 private:
  std::function<void()> body_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Mail> mail_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace steadylight::app
