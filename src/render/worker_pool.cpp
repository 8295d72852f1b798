#include "render/worker_pool.h"

namespace steadylight::render {

WorkerPool::WorkerPool(int workers) {
  for (int worker = 1; worker < workers; ++worker)
    threads_.emplace_back([=, this] { serve(worker); });
}

WorkerPool::~WorkerPool() {
  call_ = nullptr;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void WorkerPool::share(std::size_t count, const void* context, Call call) {
  call_ = call;
  context_ = context;
  count_ = count;
  next_ = 0;
  working_ = threads_.size();
  ++round_;
  round_.notify_all();
  take_work(0);
  for (std::uint32_t left = 0; (left = working_) != 0;) working_.wait(left);
}

void WorkerPool::serve(int worker) {
  for (std::uint32_t done = 0;; ++done) {
    round_.wait(done);
    if (call_ == nullptr) return;
    take_work(worker);
    if (--working_ == 0) working_.notify_one();
  }
}

void WorkerPool::take_work(int worker) {
  for (std::size_t index = 0; (index = next_++) < count_;) call_(context_, index, worker);
}

}  // namespace steadylight::render
