#ifndef NAMEKEEP_PASSES_RENAME_LEGAL_NAMES_H_
#define NAMEKEEP_PASSES_RENAME_LEGAL_NAMES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/passes/check/spelling.h"

namespace namekeep::internal {

// Hands out legal names that differ from every name of a module and from each
// other. Amortised O(1) a name, however many share a stem.
class LegalNames {
 public:
  // Both must outlive the object.
  LegalNames(Module& module, const Spelling& spelling);

  // `text` itself if it is free; else the invalid id. It must be legal or
  // empty.
  NameId Take(std::string_view text);

  // `stem` with a number, or failing that any short name. The invalid id if
  // the profile has none left.
  NameId TakeLike(std::string_view stem);

 private:
  NameId TakeNumbered(std::string_view stem);
  NameId TakeAny();

  NameTable& names_;
  const Spelling& spelling_;
  NameAllocator taken_;
  // By what is left of the stem, and the first number of that many digits.
  absl::flat_hash_map<std::pair<std::string, uint64_t>, uint64_t> next_numbers_;
  std::string alphabet_;
  uint64_t next_any_ = 1;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_LEGAL_NAMES_H_
