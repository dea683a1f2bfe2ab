#ifndef NAMEKEEP_LOWERING_TO_CANON_CANON_OPERATIONS_H_
#define NAMEKEEP_LOWERING_TO_CANON_CANON_OPERATIONS_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/node_view.h"

namespace namekeep::lowering {

// Builds the canon:: nodes for a sound nn:: operation, whose result has `type`.
// Returns the last result.
ValueId LowerNnOperation(Module& module, NodeView& old, const Type& type);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TO_CANON_CANON_OPERATIONS_H_
