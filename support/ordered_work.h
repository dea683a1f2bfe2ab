#ifndef NAMEKEEP_SUPPORT_ORDERED_WORK_H_
#define NAMEKEEP_SUPPORT_ORDERED_WORK_H_

#include <cstddef>
#include <functional>

#include "absl/functional/function_ref.h"

namespace namekeep::internal {

// What is left of a task once its slow part is done, such as printing.
using Conclusion = std::function<void()>;

// Calls `task` for each index below `count`, on up to `jobs` threads, and each
// conclusion on this thread in the order of the indexes. At most 2 * `jobs`
// tasks are begun and not concluded, which bounds the memory that they hold.
void WorkInOrder(size_t count, size_t jobs,
                 absl::FunctionRef<Conclusion(size_t)> task);

// The processors that this process may use.
size_t AvailableProcessors();

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_ORDERED_WORK_H_
