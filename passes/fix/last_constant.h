#ifndef NAMEKEEP_PASSES_FIX_LAST_CONSTANT_H_
#define NAMEKEEP_PASSES_FIX_LAST_CONSTANT_H_

#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/check/fault.h"

namespace namekeep::internal {

// Where `faults` show constants of one name with different data, makes every
// read of them use the last one's data. Returns the constants so overridden.
std::vector<ValueId> LetLastConstantsWin(Module& module,
                                         absl::Span<const Fault> faults);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_FIX_LAST_CONSTANT_H_
