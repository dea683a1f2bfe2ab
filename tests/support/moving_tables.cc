// Under AddressSanitizer, abseil moves a hash table now and then as it gains an
// element, so that a reference which is kept across an insertion is reported. A
// prebuilt abseil cannot. This takes the place of its function for insertions,
// and moves every small table each time. See .bazelrc.

#include <cstddef>
#include <cstring>

#include "absl/container/internal/raw_hash_set.h"

namespace absl::container_internal {
namespace {

// Moving takes time in proportion to it.
constexpr size_t kMostMovedSlots = 127;

// Every element keeps its position, on which the caller relies.
void MoveTable(CommonFields& table, const PolicyFunctions& policy) {
  const size_t capacity = table.capacity();
  const RawHashSetLayout layout(capacity, policy.slot_size, policy.slot_align,
                                table.has_infoz());
  void* allocator = policy.get_char_alloc(table);
  ctrl_t* old_control = table.control();
  char* old_block =
      reinterpret_cast<char*>(old_control) - layout.control_offset();
  auto* block =
      static_cast<char*>(policy.alloc(allocator, layout.alloc_size()));
  std::memcpy(block, old_block, layout.slot_offset());
  for (size_t slot = 0; slot < capacity; ++slot) {
    if (!IsFull(old_control[slot])) continue;
    const size_t offset = layout.slot_offset() + slot * policy.slot_size;
    policy.transfer_n(&table, block + offset, old_block + offset, 1);
  }
  table.set_control(reinterpret_cast<ctrl_t*>(block + layout.control_offset()));
  table.set_slots(block + layout.slot_offset());
  policy.dealloc(allocator, capacity, old_control, policy.slot_size,
                 policy.slot_align, table.has_infoz());
}

}  // namespace
}  // namespace absl::container_internal

size_t absl::container_internal::PrepareInsertLarge(
    CommonFields& common, const PolicyFunctions& policy, size_t hash,
    Group::NonIterableBitMaskType mask_empty, FindInfo target_group) {
  if (common.capacity() <= kMostMovedSlots) MoveTable(common, policy);
  // In a prebuilt abseil, this does just what the replaced function does.
  return PrepareInsertLargeGenerationsEnabled(
      common, policy, hash, mask_empty, target_group,
      [hash](size_t /*seed*/) { return hash; });
}
