#ifndef NAMEKEEP_PASSES_INTERFACE_NEEDED_PARTS_H_
#define NAMEKEEP_PASSES_INTERFACE_NEEDED_PARTS_H_

#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/analysis/liveness.h"

namespace namekeep::internal {

struct NeededParts {
  Liveness liveness;
  // Functions and subgraphs that were called, and no longer are.
  std::vector<GraphId> uncalled;
  // Scales and the like, of values that are not needed.
  std::vector<UseId> idle_parameters;
};

// What the outputs of `graph` need, beside the `inputs` that are to stay.
NeededParts FindNeededParts(const Module& module, GraphId graph,
                            absl::Span<const ValueId> inputs);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_NEEDED_PARTS_H_
