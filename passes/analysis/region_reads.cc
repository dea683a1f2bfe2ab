#include "namekeep/passes/analysis/region_reads.h"

#include <algorithm>

#include "namekeep/ir/walk.h"

namespace namekeep::internal {

void RegionReads::NumberGraphs() {
  uint32_t count = 0;
  for (const WalkStep& step : Walk(module_)) {
    if (step.event == WalkStep::kEnterGraph) {
      spans_.Grow(step.graph).first = count++;
    }
    if (step.event == WalkStep::kLeaveGraph) spans_[step.graph].second = count;
  }
}

bool RegionReads::IsReadWithin(ValueId value, NodeId node) {
  const auto regions = module_.regions(node);
  if (regions.empty()) return false;
  if (spans_.size() == 0) NumberGraphs();

  const auto [entry, added] = reading_graphs_.try_emplace(value);
  std::vector<uint32_t>& readers = entry->second;
  if (added) {
    for (const UseId use : module_.uses(value)) {
      if (IsRead(module_.kind(use))) {
        readers.push_back(spans_[module_.graph(use)].first);
      }
    }
    std::sort(readers.begin(), readers.end());
  }
  const auto reader = std::lower_bound(readers.begin(), readers.end(),
                                       spans_[regions.front()].first);
  return reader != readers.end() && *reader < spans_[regions.back()].second;
}

}  // namespace namekeep::internal
