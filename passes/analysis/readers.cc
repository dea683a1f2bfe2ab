#include "namekeep/passes/analysis/readers.h"

#include "namekeep/ir/entities.h"

namespace namekeep::internal {

void ForEachReader(const Module& module, NodeId node,
                   absl::FunctionRef<void(NodeId)> visit) {
  const GraphId graph = module.graph(node);
  for (const ValueId result : module.results(node)) {
    if (!result.valid()) continue;
    for (const UseId use : module.uses(result)) {
      if (!IsRead(module.kind(use))) continue;
      NodeId reader = module.user(use);
      for (GraphId inner = module.graph(use); inner.valid() && inner != graph;
           inner = module.enclosing_graph(inner)) {
        reader = module.parent_node(inner);
      }
      if (reader.valid() && module.graph(reader) == graph) visit(reader);
    }
  }
}

}  // namespace namekeep::internal
