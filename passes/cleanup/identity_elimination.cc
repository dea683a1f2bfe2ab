#include "namekeep/passes/identity_elimination.h"

#include <cstddef>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/name_history.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/passes/rewriter.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {

absl::StatusOr<PassResult> IdentityEliminationPass::Run(Module& module) {
  const NameHistory history(module);
  absl::flat_hash_set<NodeId> copies;
  const auto bypass = [&](Rewriter& rewriter, NodeRef node) {
    if (node.operand_count() == 1 && node.Has(OperatorTrait::kCopies) &&
        !node.Has(OperatorTrait::kHasEffects) && node.operand(0) &&
        node.operand(0) != node.result() && node.result() &&
        module.results(node.id()).size() == 1) {
      copies.insert(node.id());
      rewriter.Replace(node.operand(0));
    }
  };
  NK_ASSIGN_OR_RETURN(const size_t removed, ApplyRules(module, {{"", bypass}}));
  PassResult result = {removed > 0, history.Renames(), {}};
  if (removed > 0) {
    result.diagnostics.push_back(internal::Note(
        "removed", "removed " + internal::Plural(removed, "Identity node")));
  }
  if (const size_t kept = copies.size() - removed; kept > 0) {
    result.diagnostics.push_back(internal::Note(
        "not-removed",
        absl::StrCat("kept ", internal::Plural(kept, "Identity node"),
                     " that a name or a graph's output needs")));
  }
  return result;
}

}  // namespace namekeep
