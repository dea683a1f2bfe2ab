#ifndef NAMEKEEP_IR_NAME_ALLOCATOR_H_
#define NAMEKEEP_IR_NAME_ALLOCATOR_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_table.h"

namespace namekeep {

// Hands out names that differ from every name reserved or handed out so far.
// Amortised O(1) a name, however many requests share a stem.
class NameAllocator {
 public:
  // `names` must outlive the allocator.
  explicit NameAllocator(NameTable& names, std::string_view separator = "_")
      : names_(names), separator_(separator) {}

  // Returns false if `name` was already taken, or is the invalid id.
  bool Reserve(NameId name);

  // Returns `stem` if it is free, else the first free `stem_1`, `stem_2`, ...
  // A suffix that `stem` already has is not parsed. The stem is shortened
  // where the result could otherwise pass kMaxNameBytes.
  NameId Allocate(NameId stem);

 private:
  NameTable& names_;
  std::string separator_;
  std::string candidate_;
  // 0 for a free name; else the next suffix to try with it as the stem.
  IdVector<NameId, uint32_t> next_suffix_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_NAME_ALLOCATOR_H_
