#ifndef NAMEKEEP_PASSES_ANALYSIS_REGION_READS_H_
#define NAMEKEEP_PASSES_ANALYSIS_REGION_READS_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Answers "is this value read inside that node?" in logarithmic time, however
// many uses the value has and however often it is asked about.
class RegionReads {
 public:
  explicit RegionReads(const Module& module) : module_(module) {}

  // Whether a region of `node`, at any depth, reads `value`.
  bool IsReadWithin(ValueId value, NodeId node);

 private:
  void NumberGraphs();

  const Module& module_;
  // In walk order: a graph's own number, and the first that lies outside it.
  IdVector<GraphId, std::pair<uint32_t, uint32_t>> spans_;
  absl::flat_hash_map<ValueId, std::vector<uint32_t>> reading_graphs_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_ANALYSIS_REGION_READS_H_
