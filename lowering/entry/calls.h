#ifndef NAMEKEEP_LOWERING_ENTRY_CALLS_H_
#define NAMEKEEP_LOWERING_ENTRY_CALLS_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::lowering {

// Puts a copy of each subgraph that `entry` calls in the place of the call, and
// then erases every root but `entry`. IF and WHILE become nn::If and nn::Loop,
// a composite becomes its decomposition, and CALL_ONCE gets a region.
//
// A tensor's first copy succeeds it, and has its name unless a tensor that it
// can see has that too. Returns how many roots were neither `entry` nor called.
absl::StatusOr<size_t> KeepWithCallees(Module& module, GraphId entry);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_ENTRY_CALLS_H_
