#ifndef NAMEKEEP_PASSES_RENAME_DIM_EXPRESSIONS_H_
#define NAMEKEEP_PASSES_RENAME_DIM_EXPRESSIONS_H_

#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

// Warns of each dimension such as "2*s0" that has stayed while `renames`, which
// have been made, took away a name that it mentions.
void WarnOfStaleExpressions(const Module& module, const NameMap& renames,
                            DiagnosticList& diagnostics);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_DIM_EXPRESSIONS_H_
