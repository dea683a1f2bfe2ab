#ifndef NAMEKEEP_PASSES_RENAME_LEAKS_H_
#define NAMEKEEP_PASSES_RENAME_LEAKS_H_

#include <cstddef>

#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

// Tells of all text that an anonymized module still holds, unless that is known
// to be harmless. It quotes up to `most_quoted` of each sort.
void WarnOfLeaks(const Module& module, const NameMap& renames,
                 size_t most_quoted, DiagnosticList& diagnostics);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_LEAKS_H_
