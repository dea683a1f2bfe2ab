#include "namekeep/matching/matcher/node_order.h"

#include <cstdint>
#include <utility>

#include "namekeep/ir/entities.h"

namespace namekeep::matching {

Values RawReads(const Module& module, NodeId node) {
  Values reads(module.operands(node).begin(), module.operands(node).end());
  while (!reads.empty() && !reads.back().valid()) reads.pop_back();
  for (const UseId use : module.references(node)) {
    if (module.kind(use) == UseKind::kAttribute) {
      reads.push_back(module.value(use));
    }
  }
  return reads;
}

std::vector<NodeId> SortNodes(const Module& module) {
  enum State : uint8_t { kNew, kOpen, kDone };
  IdVector<NodeId, State> states(module.node_ids().size(), kNew);
  std::vector<NodeId> order;
  std::vector<NodeId> stack;
  const auto visit = [&](ValueId value) {
    const NodeId producer = value.valid() ? module.producer(value) : NodeId();
    if (producer.valid() && states[producer] == kNew) stack.push_back(producer);
  };
  for (const NodeId start : module.node_ids()) {
    if (!module.is_erased(start)) stack.push_back(start);
    while (!stack.empty()) {
      const NodeId node = stack.back();
      if (states[node] != kNew) {
        if (std::exchange(states[node], kDone) == kOpen) order.push_back(node);
        stack.pop_back();
        continue;
      }
      states[node] = kOpen;
      for (const ValueId value : RawReads(module, node)) visit(value);
      for (const GraphId region : module.regions(node)) {
        for (const UseId use : module.output_uses(region)) {
          visit(module.value(use));
        }
      }
    }
  }
  return order;
}

}  // namespace namekeep::matching
