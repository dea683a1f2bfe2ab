#ifndef NAMEKEEP_PASSES_RENAME_LEAKS_H_
#define NAMEKEEP_PASSES_RENAME_LEAKS_H_

#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

// Warns, once for each sort, of text that is no name but may tell of the names
// that `renames` took away.
void WarnOfLeaks(const Module& module, const NameMap& renames,
                 DiagnosticList& diagnostics);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_LEAKS_H_
