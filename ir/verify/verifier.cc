#include "namekeep/ir/verifier.h"

#include <cstddef>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/verify/name_rules.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

template <typename Tag>
absl::Status Flaw(const Module& module, Id<Tag> where, std::string_view what) {
  return absl::FailedPreconditionError(
      absl::StrCat(Locator(module).Describe(where), ": ", what));
}

absl::Status VerifyGraphs(const Module& module) {
  // A graph is always younger than the one that encloses it.
  IdVector<GraphId, int> depths(module.graph_ids().size());
  for (const GraphId graph : module.graph_ids()) {
    if (module.is_erased(graph)) continue;
    const GraphId enclosing = module.enclosing_graph(graph);
    if (enclosing.valid()) depths[graph] = depths[enclosing] + 1;
    if (depths[graph] > kMaxNesting) {
      return Flaw(
          module, module.root_graph(graph),
          absl::StrCat("regions nest deeper than the limit of ", kMaxNesting));
    }
    const GraphRole role = module.role(graph);
    const bool fits =
        role == GraphRole::kAuxiliary ||
        (role == GraphRole::kRegion && enclosing.valid()) ||
        ((role == GraphRole::kFunction || role == GraphRole::kSubgraph) &&
         !enclosing.valid()) ||
        graph == module.main_graph();
    if (!fits) {
      return Flaw(module, graph, "the graph's role does not fit its place");
    }
  }
  return absl::OkStatus();
}

absl::Status VerifyUses(const Module& module, size_t& bound_uses) {
  for (const UseId use : module.use_ids()) {
    const ValueId value = module.value(use);
    if (!value.valid()) continue;
    ++bound_uses;
    if (module.is_erased(use)) {
      return Flaw(module, value,
                  "an erased node or annotation uses this value");
    }
    if (module.is_erased(value)) {
      return Flaw(module, use, "uses an erased value");
    }
    if (!module.IsVisible(value, module.graph(use))) {
      return Flaw(module, use,
                  absl::StrCat("cannot see its value, which is ",
                               Locator(module).Describe(value)));
    }
  }
  return absl::OkStatus();
}

absl::Status VerifyValues(const Module& module, size_t bound_uses) {
  size_t listed_uses = 0;
  for (const ValueId value : module.value_ids()) {
    for (const UseId use : module.uses(value)) {
      if (module.value(use) != value || ++listed_uses > bound_uses) {
        return Flaw(module, value, "its use list holds another value's use");
      }
    }
  }
  if (listed_uses < bound_uses) {
    return absl::FailedPreconditionError(
        "a use is missing from its value's use list");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Verify(const Module& module) {
  NK_RETURN_IF_ERROR(VerifyGraphs(module));
  size_t bound_uses = 0;
  NK_RETURN_IF_ERROR(VerifyUses(module, bound_uses));
  NK_RETURN_IF_ERROR(VerifyValues(module, bound_uses));
  return internal::VerifyNames(module);
}

}  // namespace namekeep
