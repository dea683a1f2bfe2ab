#ifndef NAMEKEEP_PASSES_REPORT_ACCUMULATE_H_
#define NAMEKEEP_PASSES_REPORT_ACCUMULATE_H_

#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep::internal {

// Adds the result of one pass to that of those before it. What has been erased
// leaves the map.
void Accumulate(const Module& module, PassResult result, PassResult& total);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_REPORT_ACCUMULATE_H_
