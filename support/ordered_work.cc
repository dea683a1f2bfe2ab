#include "namekeep/support/ordered_work.h"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace namekeep::internal {
namespace {

class Board {
 public:
  Board(size_t count, size_t window) : count_(count), finished_(window) {}

  void Work(absl::FunctionRef<Conclusion(size_t)> task) {
    std::unique_lock lock(mutex_);
    while (begun_ < count_) {
      if (begun_ == concluded_ + finished_.size()) {
        changed_.wait(lock);
        continue;
      }
      const size_t index = begun_++;
      lock.unlock();
      Conclusion conclusion = task(index);
      lock.lock();
      finished_[index % finished_.size()] = std::move(conclusion);
      changed_.notify_all();
    }
  }

  void Conclude() {
    std::unique_lock lock(mutex_);
    while (concluded_ < count_) {
      Conclusion& slot = finished_[concluded_ % finished_.size()];
      changed_.wait(lock, [&] { return slot != nullptr; });
      Conclusion conclusion = std::exchange(slot, nullptr);
      lock.unlock();
      conclusion();
      conclusion = nullptr;
      lock.lock();
      ++concluded_;
      changed_.notify_all();
    }
  }

 private:
  const size_t count_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t begun_ = 0;
  size_t concluded_ = 0;
  std::vector<Conclusion> finished_;  // A ring.
};

}  // namespace

void WorkInOrder(size_t count, size_t jobs,
                 absl::FunctionRef<Conclusion(size_t)> task) {
  jobs = std::min(jobs, count);
  Board board(count, 2 * jobs);
  std::vector<std::thread> threads;
  while (jobs > 1 && threads.size() < jobs) {
    try {
      threads.emplace_back([&] { board.Work(task); });
    } catch (const std::system_error&) {
      break;  // The system allows no more. Those that started will do.
    }
  }
  if (threads.empty()) {
    for (size_t index = 0; index < count; ++index) task(index)();
    return;
  }
  board.Conclude();
  for (std::thread& thread : threads) thread.join();
}

size_t AvailableProcessors() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
    return static_cast<size_t>(CPU_COUNT(&allowed));
  }
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace namekeep::internal
