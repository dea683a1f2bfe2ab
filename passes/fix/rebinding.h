#ifndef NAMEKEEP_PASSES_FIX_REBINDING_H_
#define NAMEKEEP_PASSES_FIX_REBINDING_H_

#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/check/fault.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

// Makes each read of a repeated name use the definition that the file evidently
// means, or that `options` choose. Fails, changing nothing, where neither says.
// Returns the values that are to give up their names.
absl::StatusOr<std::vector<ValueId>> Rebind(Module& module,
                                            const NameFixOptions& options,
                                            Findings& findings,
                                            DiagnosticList& diagnostics);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_FIX_REBINDING_H_
