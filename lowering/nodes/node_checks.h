// Holds nodes to their operations' signatures, and states the types that the
// inference gives their results.

#ifndef NAMEKEEP_LOWERING_NODES_NODE_CHECKS_H_
#define NAMEKEEP_LOWERING_NODES_NODE_CHECKS_H_

#include <vector>

#include "absl/status/status.h"
#include "namekeep/dialects/inference/stepwise.h"
#include "namekeep/dialects/nn/operations.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/values.h"

namespace namekeep::lowering {

using dialects::NnOperation;
using dialects::StepwiseInference;

// The types of the node's results. Fails the view unless the node is a sound
// use of that operation.
std::vector<Type> CheckNode(NodeView& op, const NnOperation& operation,
                            StepwiseInference& inference);

// Those of its attributes that the operation passes on.
Attributes PassedAttributes(NodeView& op, const NnOperation& operation);

// Gives `result` all that its own type and `inferred` say, and fails the view
// where they contradict each other.
void RefineType(Module& module, NodeView& op, ValueId result, Type inferred);

// Both of these for each result of a node of nn::. Null after a failure.
const NnOperation* TypeNnNode(Module& module, NodeView& op,
                              StepwiseInference& inference);

// The same for a node that was just made, which is erased if it is not sound.
absl::Status TypeNewNnNode(Module& module, NodeId node,
                           StepwiseInference& inference);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_NODE_CHECKS_H_
