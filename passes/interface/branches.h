#ifndef NAMEKEEP_PASSES_INTERFACE_BRANCHES_H_
#define NAMEKEEP_PASSES_INTERFACE_BRANCHES_H_

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Whether only branches of conditionals lie between the two graphs.
bool LiesInBranchOf(const Module& module, GraphId inner, GraphId graph);

// Puts branches in the place of their conditionals.
class KeptBranches {
 public:
  // Those that hold any of the values. Refuses two of one conditional.
  static absl::StatusOr<KeptBranches> For(const Module& module,
                                          absl::Span<const ValueId> values);

  // Returns the results of those conditionals.
  absl::StatusOr<std::vector<ValueId>> Hoist(Module& module);

  // Once all that is not needed has gone: where a branch's value or node has
  // the name of another in `graph`, one that is no input or output gets a
  // number.
  void RenameNamesakes(Module& module, GraphId graph) const;

 private:
  std::vector<GraphId> branches_;  // Each after those around it.
  absl::flat_hash_set<NameId> names_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_BRANCHES_H_
