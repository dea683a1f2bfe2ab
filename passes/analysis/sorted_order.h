#ifndef NAMEKEEP_PASSES_ANALYSIS_SORTED_ORDER_H_
#define NAMEKEEP_PASSES_ANALYSIS_SORTED_ORDER_H_

#include <cstdint>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// The order that a runtime gives a graph's nodes when it sorts them for itself,
// as onnxruntime does: constants; then, in file order, the nodes that wait for
// no other; then the rest depth-first from the last unread node, taking later
// producers first. A graph is sorted when first asked about, in linear time.
class SortedOrder {
 public:
  explicit SortedOrder(const Module& module) : module_(module) {}

  // Both nodes must be of one graph.
  bool Precedes(NodeId a, NodeId b);

 private:
  void Sort(GraphId graph);

  const Module& module_;
  IdVector<GraphId, bool> sorted_;
  IdVector<NodeId, uint32_t> positions_;
  IdVector<NodeId, uint32_t> ranks_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_ANALYSIS_SORTED_ORDER_H_
