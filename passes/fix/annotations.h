#ifndef NAMEKEEP_PASSES_FIX_ANNOTATIONS_H_
#define NAMEKEEP_PASSES_FIX_ANNOTATIONS_H_

#include "absl/types/span.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

// A file's declarations and annotations of a repeated name are all read as the
// last definition's. This gives each to the definition that it describes, and
// drops, with a note, those for which that cannot be told.
void PlaceAnnotations(Module& module, absl::Span<const ContestedName> all,
                      DiagnosticList& diagnostics);

// Drops each declaration and annotation that mentions an undefined name.
void DropStaleAnnotations(Module& module, DiagnosticList& diagnostics);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_FIX_ANNOTATIONS_H_
