#ifndef NAMEKEEP_MATCHING_MATCHER_NODE_ORDER_H_
#define NAMEKEEP_MATCHING_MATCHER_NODE_ORDER_H_

#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::matching {

using Values = internal::SmallList<ValueId>;

// Operands without the omitted ones at the end, then the values that attributes
// name.
Values RawReads(const Module& module, NodeId node);

// Every node, after what it and its regions' outputs read. A cycle is cut where
// the walk comes upon it.
std::vector<NodeId> SortNodes(const Module& module);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_NODE_ORDER_H_
