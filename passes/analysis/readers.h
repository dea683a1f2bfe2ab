#ifndef NAMEKEEP_PASSES_ANALYSIS_READERS_H_
#define NAMEKEEP_PASSES_ANALYSIS_READERS_H_

#include "absl/functional/function_ref.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Visits, once for each read of a result of `node`, the node of the same graph
// that does so, itself or in one of its regions.
void ForEachReader(const Module& module, NodeId node,
                   absl::FunctionRef<void(NodeId)> visit);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_ANALYSIS_READERS_H_
