#ifndef NAMEKEEP_PASSES_INTERFACE_AXES_H_
#define NAMEKEEP_PASSES_INTERFACE_AXES_H_

#include <cstddef>

#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

struct AxisEdit {
  ValueId value;  // Its type has a shape with that axis.
  size_t axis = 0;
  Dim dim;
};

// Makes the edits, and follows each axis from node to node, to the stated
// shapes and the constants that still have its old size. It tells of those, and
// with `propagates` changes the shapes.
void EditAxes(Module& module, absl::Span<const AxisEdit> edits, bool propagates,
              DiagnosticList& diagnostics);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_AXES_H_
