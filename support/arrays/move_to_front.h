#ifndef NAMEKEEP_SUPPORT_ARRAYS_MOVE_TO_FRONT_H_
#define NAMEKEEP_SUPPORT_ARRAYS_MOVE_TO_FRONT_H_

#include <cstddef>
#include <vector>

namespace namekeep::internal {

// A stable partition that returns the size of the first part. The standard
// one trips the linter's deprecation check inside libstdc++ 12.
template <typename Vector, typename Predicate>
size_t MoveToFront(Vector& items, const Predicate& goes_first) {
  std::vector<typename Vector::value_type> others;
  size_t count = 0;
  for (const auto& item : items) {
    if (goes_first(item)) {
      items[count++] = item;
    } else {
      others.push_back(item);
    }
  }
  std::copy_backward(others.begin(), others.end(), items.end());
  return count;
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_ARRAYS_MOVE_TO_FRONT_H_
