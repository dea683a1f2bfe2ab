#ifndef NAMEKEEP_PASSES_TOPOLOGICAL_SORT_H_
#define NAMEKEEP_PASSES_TOPOLOGICAL_SORT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

// Puts the nodes of every graph after those whose results they or their regions
// read. Of the nodes that are ready the earliest always goes next, so a sorted
// graph stays as it is. A cycle is refused, by its node and value, before any
// edit.
class TopologicalSortPass : public Pass {
 public:
  std::string_view name() const override { return "sort"; }
  absl::StatusOr<PassResult> Run(Module& module) override;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_TOPOLOGICAL_SORT_H_
