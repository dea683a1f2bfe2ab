#ifndef NAMEKEEP_SUPPORT_ARRAYS_BACKGROUND_H_
#define NAMEKEEP_SUPPORT_ARRAYS_BACKGROUND_H_

#include <cstddef>
#include <future>
#include <utility>

namespace namekeep::internal {

// Starts `work` on another thread, if its `items` are enough to pay for one and
// the system has one. Otherwise it runs when its result is asked for. Until
// then, or until the future dies, nobody may change what it looks at.
template <typename Work>
auto InBackground(size_t items, Work work) {
  constexpr size_t kLeastItems = size_t{1} << 15;
  return std::async(items < kLeastItems
                        ? std::launch::deferred
                        : std::launch::async | std::launch::deferred,
                    std::move(work));
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_ARRAYS_BACKGROUND_H_
