#include "namekeep/passes/identity_elimination.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

bool IsIdentity(const Module& module, NodeId node) {
  return dialects::OperatorOf(module, node).role == dialects::Role::kCopy &&
         !dialects::MayHaveEffects(module, node) &&
         module.operands(node).size() == 1 &&
         module.operands(node)[0].valid() && module.results(node).size() == 1 &&
         module.results(node)[0].valid();
}

// The values that have a namesake in their own graph or below it.
IdVector<ValueId, bool> FindContested(const Module& module) {
  IdVector<ValueId, bool> is_contested(module.value_ids().size());
  internal::ScopedNames<ValueId> visible(module.names().size());
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kLeaveGraph) visible.LeaveScope();
    if (step.event != WalkStep::kEnterGraph) continue;
    visible.EnterScope();
    ForEachDefinition(module, step.graph, [&](ValueId value) {
      if (!module.name_id(value).valid()) return;
      if (const ValueId other = visible.Get(module.name_id(value));
          other.valid() && !module.are_tied(other, value)) {
        is_contested[other] = true;
        is_contested[value] = module.graph(other) == step.graph;
      }
      visible.Set(module.name_id(value), value);
    });
  }
  return is_contested;
}

// In that order no use is moved twice, even in an unsorted graph.
std::vector<NodeId> IdentitiesFromTheirSources(const Module& module) {
  std::vector<NodeId> nodes;
  IdVector<NodeId, bool> is_listed(module.node_ids().size());
  for (NodeId node : module.node_ids()) {
    const auto start = static_cast<ptrdiff_t>(nodes.size());
    for (; node.valid() && !is_listed[node] && !module.is_erased(node) &&
           IsIdentity(module, node);
         node = module.producer(module.operands(node)[0])) {
      is_listed[node] = true;
      nodes.push_back(node);
    }
    std::reverse(nodes.begin() + start, nodes.end());
  }
  return nodes;
}

class Eliminator {
 public:
  explicit Eliminator(Module& module)
      : module_(module),
        is_contested_(FindContested(module)),
        is_returned_(module.value_ids().size()),
        is_annotated_(module.value_ids().size()) {
    for (const UseId use : module.use_ids()) {
      if (!module.value(use).valid()) continue;
      if (module.kind(use) == UseKind::kOutput) {
        is_returned_[module.value(use)] = true;
      }
      if (module.kind(use) == UseKind::kAnnotation) {
        is_annotated_[module.value(use)] = true;
      }
    }
  }

  bool Remove(NodeId node, NameMap& renames) {
    const ValueId source = module_.operands(node)[0];
    const ValueId copy = module_.results(node)[0];
    const bool name_must_survive =
        module_.is_interface(copy) || module_.is_pinned(copy);
    const NameId old_name = module_.name_id(source);
    if (source == copy || module_.kind(source) == ValueKind::kUndefined ||
        module_.kind(source) == ValueKind::kVariable ||
        !module_.tied_values(copy).empty() || is_contested_[source] ||
        is_contested_[copy] || is_annotated_[copy] ||
        (name_must_survive && is_annotated_[source]) ||
        ((is_returned_[copy] || name_must_survive) &&
         !CanStandIn(source, module_.graph(copy), name_must_survive))) {
      return false;
    }
    ReplaceOptions options;
    options.handover = NameHandover::kOnlyIfNeeded;
    if (!module_.ReplaceAllUses(copy, source, options).ok()) return false;
    if (is_returned_[copy]) is_returned_[source] = true;
    if (module_.name_id(source) != old_name) {
      renames.push_back({Holder(source), old_name, module_.name_id(source)});
    }
    return module_.EraseNode(node).ok();
  }

 private:
  // Whether `value` can be an output of `graph`, and if need be take another
  // name.
  bool CanStandIn(ValueId value, GraphId graph, bool takes_name) const {
    if (module_.graph(value) != graph || is_returned_[value]) return false;
    if (takes_name &&
        (module_.is_interface(value) || module_.is_pinned(value) ||
         !module_.tied_values(value).empty())) {
      return false;
    }
    return module_.kind(value) == ValueKind::kResult ||
           (module_.kind(value) == ValueKind::kInitializer &&
            graph == module_.main_graph() &&
            !module_.tensor(module_.data(value)).sparse_values.valid());
  }

  Module& module_;
  IdVector<ValueId, bool> is_contested_;
  IdVector<ValueId, bool> is_returned_;
  IdVector<ValueId, bool> is_annotated_;
};

}  // namespace

absl::StatusOr<PassResult> IdentityEliminationPass::Run(Module& module) {
  NK_RETURN_IF_ERROR(internal::RequireEvidentEdges(module));
  PassResult result;
  Eliminator eliminator(module);
  size_t removed = 0;
  size_t kept = 0;
  for (const NodeId node : IdentitiesFromTheirSources(module)) {
    ++(eliminator.Remove(node, result.renames) ? removed : kept);
  }
  result.changed = removed > 0;
  // An unnamed value may have taken a name, and then a second one.
  NameMap steps = std::exchange(result.renames, {});
  absl::flat_hash_set<Holder> seen;
  for (Rename& rename : steps) {
    rename.to = module.name_id(rename.holder.value());
    if (!module.is_erased(rename.holder.value()) &&
        seen.insert(rename.holder).second) {
      result.renames.push_back(rename);
    }
  }
  if (removed > 0) {
    result.diagnostics.push_back(internal::Note(
        "removed", "removed " + internal::Plural(removed, "Identity node")));
  }
  if (kept > 0) {
    result.diagnostics.push_back(internal::Note(
        "not-removed",
        absl::StrCat("kept ", internal::Plural(kept, "Identity node"),
                     " that a name or a graph's output needs")));
  }
  return result;
}

}  // namespace namekeep
