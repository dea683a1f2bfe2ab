// Checks nodes against the table of operations, and gives their results types.

#ifndef NAMEKEEP_LOWERING_NODES_INFERENCE_H_
#define NAMEKEEP_LOWERING_NODES_INFERENCE_H_

#include <vector>

#include "absl/status/status.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/node_maker.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/operations.h"

namespace namekeep::lowering {

// The types of the node's results. Fails the view unless the node is a sound
// use of that operation.
std::vector<Type> InferTypes(NodeView& op, const Operation& operation);

// Those of its attributes that the operation passes on.
Attributes PassedAttributes(NodeView& op, const Operation& operation);

// Gives `result` all that its own type and `inferred` say, and fails the view
// where they contradict each other.
void RefineType(Module& module, NodeView& op, ValueId result, Type inferred);

// Both of these for each result of a node of nn::. Null after a failure.
const Operation* TypeNnNode(Module& module, NodeView& op);

// The same for a node that was just made, which is erased if it is not sound.
absl::Status TypeNewNnNode(Module& module, NodeId node);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_INFERENCE_H_
