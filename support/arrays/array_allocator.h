#ifndef NAMEKEEP_SUPPORT_ARRAYS_ARRAY_ALLOCATOR_H_
#define NAMEKEEP_SUPPORT_ARRAYS_ARRAY_ALLOCATOR_H_

#include <cstddef>
#include <memory>
#include <vector>

namespace namekeep::internal {

// Asks for huge pages behind a block, if it is large and the system has them.
void AdviseHugePages(void* block, size_t bytes);

// For arrays that may hold millions of items, where page faults and TLB misses
// otherwise cost as much as the work.
template <typename T>
struct ArrayAllocator {
  using value_type = T;

  ArrayAllocator() = default;
  template <typename U>
  // NOLINTNEXTLINE(google-explicit-constructor): containers convert it.
  ArrayAllocator(const ArrayAllocator<U>& /*other*/) {}

  T* allocate(size_t count) {
    T* block = std::allocator<T>().allocate(count);
    AdviseHugePages(static_cast<void*>(block), count * sizeof(T));
    return block;
  }
  void deallocate(T* block, size_t count) {
    std::allocator<T>().deallocate(block, count);
  }

  friend bool operator==(ArrayAllocator /*a*/, ArrayAllocator /*b*/) {
    return true;
  }
  friend bool operator!=(ArrayAllocator /*a*/, ArrayAllocator /*b*/) {
    return false;
  }
};

template <typename T>
using LargeVector = std::vector<T, ArrayAllocator<T>>;

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_ARRAYS_ARRAY_ALLOCATOR_H_
