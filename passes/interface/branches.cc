#include "namekeep/passes/interface/branches.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/walk.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {

bool LiesInBranchOf(const Module& module, GraphId inner, GraphId graph) {
  while (inner != graph) {
    const NodeId owner = module.parent_node(inner);
    if (!owner.valid() || !module.inputs(inner).empty() ||
        !dialects::OperatorOf(module, owner).Has(dialects::kBranches)) {
      return false;
    }
    inner = module.graph(owner);
  }
  return true;
}

absl::StatusOr<KeptBranches> KeptBranches::For(
    const Module& module, absl::Span<const ValueId> values) {
  KeptBranches kept;
  absl::flat_hash_map<NodeId, std::pair<GraphId, ValueId>> chosen;
  for (const ValueId value : values) {
    const size_t first = kept.branches_.size();
    for (GraphId branch = module.graph(value);
         module.parent_node(branch).valid();
         branch = module.enclosing_graph(branch)) {
      const NodeId owner = module.parent_node(branch);
      const auto [entry, is_new] = chosen.try_emplace(owner, branch, value);
      if (entry->second.first != branch) {
        return absl::InvalidArgumentError(absl::StrCat(
            Quote(module.name(entry->second.second)), " and ",
            Quote(module.name(value)), " lie in different branches of ",
            Locator(module).Describe(owner), ", of which only one runs"));
      }
      if (!is_new) break;
      if (module.output_uses(branch).size() != module.results(owner).size()) {
        return absl::FailedPreconditionError(
            Locator(module).Describe(owner) +
            " does not have as many outputs as its branch");
      }
      kept.branches_.push_back(branch);
    }
    std::reverse(kept.branches_.begin() + static_cast<ptrdiff_t>(first),
                 kept.branches_.end());
  }
  return kept;
}

absl::StatusOr<std::vector<ValueId>> KeptBranches::Hoist(Module& module) {
  std::vector<ValueId> results;
  for (const GraphId branch : branches_) {
    ForEachDefinition(module, branch, [&](ValueId value) {
      names_.insert(module.name_id(value));
    });
    for (const NodeId node : module.nodes(branch)) {
      names_.insert(module.name_id(node));
    }
    const NodeId owner = module.parent_node(branch);
    module.HoistRegion(branch);
    // What reads the conditional's results goes on doing so.
    const std::vector<ValueId> outputs = module.outputs(branch);
    for (size_t i = 0; i < outputs.size(); ++i) {
      const ValueId result = module.results(owner)[i];
      if (!result.valid() || !outputs[i].valid()) continue;
      const std::string_view kind =
          dialects::CopyKindFor(module, module.graph(owner), result);
      const NodeId copy = module.InsertNodeBefore(
          owner, kind.empty() ? "onnx::Identity" : kind, {outputs[i]});
      module.SwapResults(result, module.results(copy)[0]);
      results.push_back(result);
    }
    NK_RETURN_IF_ERROR(module.EraseNode(owner));
  }
  names_.erase(NameId());
  return results;
}

void KeptBranches::RenameNamesakes(Module& module, GraphId graph) const {
  if (names_.empty()) return;
  NameAllocator allocator(module.names(), module.rules().suffix_separator);
  for (const ValueId value : module.value_ids()) {
    allocator.Reserve(module.name_id(value));
  }
  for (const NodeId node : module.node_ids()) {
    allocator.Reserve(module.name_id(node));
  }
  absl::flat_hash_set<NameId> taken;
  const auto claim = [&](auto id) {
    const NameId name = module.name_id(id);
    if (!names_.contains(name) || taken.insert(name).second) return;
    module.SetName(id, allocator.Allocate(name));
  };
  for (const bool is_interface : {true, false}) {
    ForEachDefinition(module, graph, [&](ValueId value) {
      if (module.is_interface(value) == is_interface) claim(value);
    });
  }
  taken.clear();
  for (const NodeId node : module.nodes(graph)) claim(node);
}

}  // namespace namekeep::internal
