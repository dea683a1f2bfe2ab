#ifndef NAMEKEEP_NAMES_CORE_LEGAL_NAMES_H_
#define NAMEKEEP_NAMES_CORE_LEGAL_NAMES_H_

#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/names/core/spelling.h"

namespace namekeep::internal {

// For each of `wanted`, a legal name like it that was not yet `taken`; or the
// invalid id, if the profile has none left. Every name that mends into a free
// one has that, before any gets a number.
std::vector<NameId> ChooseLegalNames(absl::Span<const NameId> wanted,
                                     const Spelling& spelling, NameTable& names,
                                     NameAllocator& taken);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_NAMES_CORE_LEGAL_NAMES_H_
