#ifndef NAMEKEEP_IR_NAME_ALLOCATOR_H_
#define NAMEKEEP_IR_NAME_ALLOCATOR_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_table.h"

namespace namekeep {

class NameAllocator;

namespace internal {
// A hint that these stems will be allocated next, to hide the cache misses.
void ExpectStems(NameAllocator& allocator, absl::Span<const NameId> stems);
}  // namespace internal

// Hands out names that differ from every name reserved or handed out so far.
// Amortised O(1) a name, however many requests share a stem.
class NameAllocator {
 public:
  // `names` must outlive the allocator.
  explicit NameAllocator(NameTable& names, std::string_view separator = "_")
      : names_(names), separator_(separator) {}

  // Returns false if `name` was already taken, or is the invalid id.
  bool Reserve(NameId name) {
    if (!name.valid()) return false;
    if (!next_suffix_.contains(name)) MakeRoom(name);
    if (next_suffix_[name] != 0) return false;
    next_suffix_[name] = 1;
    return true;
  }

  // Returns `stem` if it is free, else the first free `stem_1`, `stem_2`, ...
  // A suffix that `stem` already has is not parsed. The stem is shortened
  // where the result could otherwise pass kMaxNameBytes.
  NameId Allocate(NameId stem);

 private:
  friend void internal::ExpectStems(NameAllocator& allocator,
                                    absl::Span<const NameId> stems);

  void MakeRoom(NameId name);
  // Lasts until the next call.
  std::string_view Candidate(NameId stem, uint32_t suffix);

  NameTable& names_;
  std::string separator_;
  std::string candidate_;  // Starts with `last_stem_` and the separator.
  NameId last_stem_;
  // 0 for a free name; else the next suffix to try with it as the stem.
  IdVector<NameId, uint32_t> next_suffix_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_NAME_ALLOCATOR_H_
