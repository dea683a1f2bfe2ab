// Values whose data is known without running the model.

#ifndef NAMEKEEP_PASSES_CONSTANTS_H_
#define NAMEKEEP_PASSES_CONSTANTS_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

bool IsConstantNode(const Module& module, NodeId node);

// An initializer that is not an input, or the result of a constant node.
bool IsConstant(const Module& module, ValueId value);

// Whether two constants are known to have the same type and elements, however
// each is stored. False where one cannot be read.
bool HaveSameData(const Module& module, ValueId a, ValueId b);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CONSTANTS_H_
