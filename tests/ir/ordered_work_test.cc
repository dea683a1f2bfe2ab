#include "namekeep/support/ordered_work.h"

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <numeric>
#include <vector>

#include "gtest/gtest.h"

namespace namekeep::ordered_work_test {
namespace {

TEST(WorkInOrder, RunsAheadOfASlowTaskButOnlySoFar) {
  constexpr size_t kJobs = 3;
  std::mutex mutex;
  std::condition_variable changed;
  size_t finished = 0;
  std::atomic<size_t> open = 0;
  std::vector<size_t> concluded;
  internal::WorkInOrder(100, kJobs, [&](size_t index) -> internal::Conclusion {
    EXPECT_LE(++open, 2 * kJobs);
    std::unique_lock lock(mutex);
    // One thread alone would never get past this.
    changed.wait(lock, [&] { return index > 0 || finished >= 2 * kJobs - 1; });
    ++finished;
    changed.notify_all();
    return [&, index] {
      concluded.push_back(index);
      --open;
    };
  });
  std::vector<size_t> indexes(100);
  std::iota(indexes.begin(), indexes.end(), 0);
  EXPECT_EQ(concluded, indexes);
}

}  // namespace
}  // namespace namekeep::ordered_work_test
