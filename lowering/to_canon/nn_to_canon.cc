#include "namekeep/lowering/nn_to_canon.h"

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/walk.h"
#include "namekeep/lowering/driver/conversion.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/nodes/values.h"
#include "namekeep/lowering/to_canon/canon_operations.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

bool IsLowered(const Module& module, GraphId graph) {
  for (const NodeId node : module.nodes(graph)) {
    if (module.kind(node) == "canon::Pull" ||
        module.kind(node) == "canon::Push") {
      return true;
    }
  }
  return false;
}

void AddPullsAndPushes(Module& module, GraphId graph) {
  NodeBuilder at_start(module, graph, *module.nodes(graph).begin(), "canon::");
  int64_t index = 0;
  for (const ValueId input : module.inputs(graph)) {
    std::vector<UseId> reads;
    for (const UseId use : module.uses(input)) {
      if (IsRead(module.kind(use))) reads.push_back(use);
    }
    const ValueId pulled = at_start.Add("Pull", {input}, {{"index", index++}});
    module.SetType(pulled, module.type(input));
    module.SetName(pulled, module.name_id(input));
    module.Tie(input, pulled);
    for (const UseId use : reads) module.SetUse(use, pulled);
  }
  NodeBuilder at_end(module, graph, NodeId(), "canon::");
  index = 0;
  for (const ValueId output : module.outputs(graph)) {
    at_end.AddNode("Push", {output}, {{"index", index++}}, 0);
  }
}

absl::Status LowerGraph(Module& module, GraphId root) {
  lowering::StepwiseInference inference(module);
  const auto lower = [&](lowering::NodeView& old) {
    const lowering::NnOperation* operation =
        module.dialect(old.node()) != "canon"
            ? TypeNnNode(module, old, inference)
            : nullptr;
    return operation != nullptr ? LowerNnOperation(module, old, *operation)
                                : lowering::Values();
  };
  NK_RETURN_IF_ERROR(lowering::Convert(
      module, root,
      {"canon::Forward", [](lowering::NodeView& /*old*/) {}, lower}));
  for (const WalkStep& step : Walk(module, root)) {
    if (step.event == WalkStep::kLeaveGraph) {
      module.MakeConstantNodes(step.graph, "canon::ConstGen");
    }
  }
  if (!IsLowered(module, root)) AddPullsAndPushes(module, root);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<PassResult> NnToCanonPass::Run(Module& module) {
  const uint64_t revision = module.revision();
  for (const GraphId graph : module.root_graphs()) {
    NK_RETURN_IF_ERROR(lowering::CheckInterfaceIsNamed(module, graph));
  }
  for (const GraphId graph : module.root_graphs()) {
    NK_RETURN_IF_ERROR(LowerGraph(module, graph));
  }
  PassResult result;
  result.changed = module.revision() != revision;
  return result;
}

}  // namespace namekeep
