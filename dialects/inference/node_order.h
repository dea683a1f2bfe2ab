#ifndef NAMEKEEP_DIALECTS_INFERENCE_NODE_ORDER_H_
#define NAMEKEEP_DIALECTS_INFERENCE_NODE_ORDER_H_

#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// The graph's nodes, each after those whose results it or its regions read, as
// far as cycles allow. `is_seen` has room for all nodes, and none of the
// graph's is set in it.
std::vector<NodeId> InOrderOfReads(const Module& module, GraphId graph,
                                   IdVector<NodeId, bool>& is_seen);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_INFERENCE_NODE_ORDER_H_
