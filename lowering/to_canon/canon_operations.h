#ifndef NAMEKEEP_LOWERING_TO_CANON_CANON_OPERATIONS_H_
#define NAMEKEEP_LOWERING_TO_CANON_CANON_OPERATIONS_H_

#include "namekeep/ir/module.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/values.h"

namespace namekeep::lowering {

// For the driver. `old` is a sound node of that operation, with typed results.
Values LowerNnOperation(Module& module, NodeView& old,
                        const NnOperation& operation);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TO_CANON_CANON_OPERATIONS_H_
