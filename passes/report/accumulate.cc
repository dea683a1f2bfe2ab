#include "namekeep/passes/report/accumulate.h"

#include <algorithm>
#include <utility>

#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::internal {

void Accumulate(const Module& module, PassResult result, PassResult& total) {
  total.changed |= result.changed;
  total.renames = total.renames.empty()
                      ? std::move(result.renames)
                      : Compose(std::move(total.renames), result.renames);
  const auto is_gone = [&](const Rename& rename) {
    const Holder holder = rename.holder;
    return (holder.value().valid() && module.is_erased(holder.value())) ||
           (holder.node().valid() && module.is_erased(holder.node())) ||
           (holder.graph().valid() && module.is_erased(holder.graph())) ||
           (holder.signature().valid() && module.is_erased(holder.signature()));
  };
  total.renames.erase(
      std::remove_if(total.renames.begin(), total.renames.end(), is_gone),
      total.renames.end());
  for (FunctionRename& rename : result.function_renames) {
    total.function_renames.push_back(std::move(rename));
  }
  for (Diagnostic& diagnostic : result.diagnostics) {
    total.diagnostics.push_back(std::move(diagnostic));
  }
}

}  // namespace namekeep::internal
