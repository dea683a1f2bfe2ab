#include "namekeep/dialects/inference/node_order.h"

#include <utility>
#include <vector>

#include "namekeep/ir/walk.h"

namespace namekeep::dialects {
namespace {

template <typename Add>
void AddSources(const Module& module, NodeId node, const Add& add) {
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
  if (graph == module.main_graph()) order.reserve(module.node_ids().size());
  const auto unplaced_source = [&](ValueId value) {
    const NodeId source = value.valid() ? module.producer(value) : NodeId();
    return source.valid() && !is_seen[source] && module.graph(source) == graph
               ? source
               : NodeId();
  };
  // Each node comes up twice: to ask for its sources, and once they are placed.
  std::vector<std::pair<NodeId, bool>> stack;
  for (const NodeId start : module.nodes(graph)) {
    // In a sorted graph, as most are, no node needs the stack.
    bool is_ready = !is_seen[start];
    AddSources(module, start, [&](ValueId value) {
      is_ready &= !unplaced_source(value).valid();
    });
    if (is_ready) {
      is_seen[order.emplace_back(start)] = true;
      continue;
    }
    stack.emplace_back(start, false);
    while (!stack.empty()) {
      const auto [node, has_sources] = stack.back();
      stack.pop_back();
      if (has_sources) order.push_back(node);
      if (is_seen[node]) continue;
      is_seen[node] = true;
      stack.emplace_back(node, true);
      AddSources(module, node, [&](ValueId value) {
        if (const NodeId source = unplaced_source(value); source.valid()) {
          stack.emplace_back(source, false);
        }
      });
    }
  }
  return order;
}

}  // namespace namekeep::dialects
