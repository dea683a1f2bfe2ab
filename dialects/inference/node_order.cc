#include "namekeep/dialects/inference/node_order.h"

#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/walk.h"

namespace namekeep::dialects {
namespace {

void AddSources(const Module& module, NodeId node,
                absl::FunctionRef<void(ValueId)> add) {
  for (const ValueId operand : module.operands(node)) add(operand);
  for (const GraphId region : module.regions(node)) {
    for (const WalkStep& step : Walk(module, region)) {
      if (step.event == WalkStep::kEnterNode) {
        for (const ValueId operand : module.operands(step.node)) add(operand);
      } else if (step.event == WalkStep::kEnterGraph) {
        for (const ValueId output : module.outputs(step.graph)) add(output);
      }
    }
  }
}

}  // namespace

std::vector<NodeId> InOrderOfReads(const Module& module, GraphId graph,
                                   IdVector<NodeId, bool>& is_seen) {
  std::vector<NodeId> order;
  // Each node comes up twice: to ask for its sources, and once they are placed.
  std::vector<std::pair<NodeId, bool>> stack;
  for (const NodeId start : module.nodes(graph)) {
    stack.emplace_back(start, false);
    while (!stack.empty()) {
      const auto [node, has_sources] = stack.back();
      stack.pop_back();
      if (has_sources) order.push_back(node);
      if (is_seen[node]) continue;
      is_seen[node] = true;
      stack.emplace_back(node, true);
      AddSources(module, node, [&](ValueId value) {
        const NodeId source = value.valid() ? module.producer(value) : NodeId();
        if (source.valid() && !is_seen[source] &&
            module.graph(source) == graph) {
          stack.emplace_back(source, false);
        }
      });
    }
  }
  return order;
}

}  // namespace namekeep::dialects
