#ifndef NAMEKEEP_MATCHING_EVIDENCE_GEOMETRY_H_
#define NAMEKEEP_MATCHING_EVIDENCE_GEOMETRY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "namekeep/passes/normal/facts.h"

namespace namekeep::matching {

// Where a node works in the row of its operand's elements. A reshape before the
// node changes its axes and settings, and leaves this as it is.
struct Geometry {
  std::vector<uint64_t> places;
  size_t data_count = 1;  // Its first operands. The others are settings.
};

// Absent where too little is known.
std::optional<Geometry> GeometryOf(const normal::Facts& facts, NodeId node);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_GEOMETRY_H_
