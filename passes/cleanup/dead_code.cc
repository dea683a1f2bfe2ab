#include "namekeep/passes/dead_code.h"

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/passes/analysis/liveness.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {

absl::StatusOr<PassResult> DeadCodePass::Run(Module& module) {
  NK_RETURN_IF_ERROR(internal::RequireEvidentEdges(module));
  internal::Liveness liveness(module);
  for (const GraphId graph : module.graph_ids()) {
    if (!module.is_erased(graph) && !module.parent_node(graph).valid()) {
      liveness.Keep(graph);
    }
  }
  for (const NodeId node : module.node_ids()) {
    if (!module.is_erased(node) && internal::TouchesState(module, node)) {
      liveness.Keep(node);
    }
  }
  const size_t needed = liveness.nodes().size();
  for (const NodeId node : module.node_ids()) {
    if (!options_.assume_pure && !module.is_erased(node) &&
        dialects::MayHaveEffects(module, node)) {
      liveness.Keep(node);
    }
  }
  PassResult result;
  const uint64_t revision = module.revision();
  NK_ASSIGN_OR_RETURN(const internal::Erased erased,
                      EraseDead(module, liveness, [&](ValueId value) {
                        return module.kind(value) == ValueKind::kInitializer &&
                               !internal::IsState(module, value);
                      }));
  result.changed = module.revision() != revision;
  if (erased.nodes + erased.initializers > 0) {
    result.diagnostics.push_back(erased.Describe());
  }
  if (liveness.nodes().size() > needed) {
    result.diagnostics.push_back(internal::Note(
        "not-removed",
        absl::StrCat("kept ",
                     internal::Plural(liveness.nodes().size() - needed, "node"),
                     " that no output needs, for fear of side effects")));
    result.diagnostics.back().SetAdvice(CiteOption("assume-pure") +
                                        " removes them");
  }
  return result;
}

}  // namespace namekeep
