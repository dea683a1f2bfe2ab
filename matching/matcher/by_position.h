#ifndef NAMEKEEP_MATCHING_MATCHER_BY_POSITION_H_
#define NAMEKEEP_MATCHING_MATCHER_BY_POSITION_H_

#include <optional>
#include <utility>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// Pairs everything by its place in its graph. Absent, at the first sign, unless
// both modules have the same kinds of node in the same order.
std::optional<Pairing> PairByPosition(const Module& a, const Module& b);

using GraphPairs = std::vector<std::pair<GraphId, GraphId>>;

// Pairs two nodes' regions by their labels, and those of one label in order.
GraphPairs RegionPairs(const Module& a, NodeId ours, const Module& b,
                       NodeId theirs);

// Pairs the main graphs, then the other roots by their labels, and their
// companions.
GraphPairs RootPairs(const Module& a, const Module& b);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_BY_POSITION_H_
