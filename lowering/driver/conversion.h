// The driver of all three steps.

#ifndef NAMEKEEP_LOWERING_DRIVER_CONVERSION_H_
#define NAMEKEEP_LOWERING_DRIVER_CONVERSION_H_

#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/values.h"

namespace namekeep::lowering {

struct ConversionStep {
  // The kind that copies a value, in the dialect that the step leads to.
  std::string_view copy_kind;
  // Sees a node before its regions are converted.
  absl::FunctionRef<void(NodeView&)> enter;
  // Sees it after them. It adds nodes before it and returns a different value
  // for each of its results, or returns none to let it stay. To fail, it fails
  // the view.
  absl::FunctionRef<Values(NodeView&)> convert;
};

// Converts each node of `root` and of its regions, in order, and then erases
// the unnamed results that nothing reads. A named result keeps its id, and so
// its name, its uses and its place in a name map. An error names the operator
// and its tensor, and leaves that node and the later ones.
absl::Status Convert(Module& module, GraphId root, const ConversionStep& step);

// As in `main, operator 3 (ADD), which writes "y": why`.
absl::Status Blame(const Module& module, NodeId node, const UserMessage& why);

// The nodes of `root` and of its regions, each before the nodes that it reads
// and those that it holds.
std::vector<NodeId> NodesBackwards(const Module& module, GraphId root);

// Refuses an unnamed input or output.
absl::Status CheckInterfaceIsNamed(const Module& module, GraphId graph);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_DRIVER_CONVERSION_H_
