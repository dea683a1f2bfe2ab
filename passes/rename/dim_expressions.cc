#include "namekeep/passes/rename/dim_expressions.h"

#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/remedy.h"

namespace namekeep::internal {

void WarnOfStaleExpressions(const Module& module, const NameMap& renames,
                            DiagnosticList& diagnostics) {
  HolderTable<bool> is_renamed;
  absl::flat_hash_set<std::pair<GraphId, std::string_view>> old_names;
  for (const Rename& rename : renames) {
    if (rename.holder.kind() != HolderKind::kDim) continue;
    is_renamed.Set(rename.holder, true);
    old_names.emplace(module.graph(rename.holder.dim()),
                      module.names().text(rename.from));
  }
  if (old_names.empty()) return;
  for (const DimId dim : module.dim_ids()) {
    if (is_renamed.Get(Holder(dim))) continue;
    for (const std::string_view term :
         absl::StrSplit(module.name(dim), absl::ByAnyChar(" +-*/%^(),"))) {
      if (!old_names.contains(std::pair(module.graph(dim), term))) continue;
      diagnostics.Add(Severity::kWarning, "stale-expression", [&] {
        Diagnostic warning;
        warning.name = module.name(dim);
        warning.message = absl::StrCat("the dimension ", Quote(warning.name),
                                       " still mentions ", Quote(term));
        warning.SetAdvice("to rename inside expressions too, use " +
                          CiteOption("regex", "'\\bOLD\\b' NEW"));
        return warning;
      });
      break;
    }
  }
}

}  // namespace namekeep::internal
