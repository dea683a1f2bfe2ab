#include "namekeep/support/arrays/array_allocator.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace namekeep::internal {

void AdviseHugePages([[maybe_unused]] void* block,
                     [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePageBytes = size_t{2} << 20;
  if (bytes >= kHugePageBytes &&
      std::align(kHugePageBytes, kHugePageBytes, block, bytes) != nullptr) {
    madvise(block, bytes - bytes % kHugePageBytes, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace namekeep::internal
