#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_VARIABLES_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_VARIABLES_H_

#include "absl/status/status.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::lowering {

// Whether the node makes, reads, writes or initialises a resource variable.
bool IsVariableOperator(const Module& module, NodeId node);

// Makes each variable of `root`, resource or tensor, a further input with its
// initial value as the default, and adds an output, NAME/next, for what it
// holds in the end. Regions and recurrent layers give what they change as
// further results.
absl::Status MakeStateExplicit(Module& module, GraphId root);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_VARIABLES_H_
