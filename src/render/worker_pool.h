#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <vector>

namespace steadylight::render {

/// Shares loops between the calling thread, which is worker 0, and threads that sleep in between.
class WorkerPool {
 public:
  explicit WorkerPool(int workers);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  int workers() const { return static_cast<int>(threads_.size()) + 1; }

  /// Calls `work(index, worker)` for each index below `count`, and returns when all are done. Wakes
  /// the other threads only if the work is `large`.
  template <typename Work>
  void for_each(std::size_t count, bool large, const Work& work) {
    if (large && !threads_.empty()) {
      return share(count, &work, [](const void* context, std::size_t index, int worker) {
        (*static_cast<const Work*>(context))(index, worker);
      });
    }
    for (std::size_t index = 0; index < count; ++index) work(index, 0);
  }

 private:
  using Call = void (*)(const void* context, std::size_t index, int worker);

  void share(std::size_t count, const void* context, Call call);
  void serve(int worker);
  void take_work(int worker);

  /// Set before a round starts. A null call ends the threads.
  Call call_ = nullptr;
  const void* context_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::uint32_t> round_ = 0;
  std::atomic<std::uint32_t> working_ = 0;
  std::vector<std::thread> threads_;
};

}  // namespace steadylight::render
