#ifndef NAMEKEEP_SUPPORT_ARRAYS_ERASE_IF_H_
#define NAMEKEEP_SUPPORT_ARRAYS_ERASE_IF_H_

#include <algorithm>

namespace namekeep::internal {

// As C++20's std::erase_if.
template <typename List, typename Predicate>
void EraseIf(List& items, const Predicate& is_gone) {
  items.erase(std::remove_if(items.begin(), items.end(), is_gone), items.end());
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_ARRAYS_ERASE_IF_H_
