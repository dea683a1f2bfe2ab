#include "namekeep/passes/analysis/liveness.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::internal {
namespace {

// The node whose erasure takes the use with it; invalid if there is none.
NodeId OwnerOf(const Module& module, UseId use) {
  return module.user(use).valid() ? module.user(use)
                                  : module.parent_node(module.graph(use));
}

}  // namespace

bool IsNeeded(const Module& module, ValueId value) {
  for (const UseId use : module.uses(value)) {
    if (!IsDescription(module.kind(use))) return true;
  }
  return false;
}

bool IsState(const Module& module, ValueId value) {
  return value.valid() &&
         (module.is_pinned(value) || !module.tied_values(value).empty());
}

bool TouchesState(const Module& module, NodeId node) {
  const auto results = module.results(node);
  const auto operands = module.operands(node);
  return results.empty() ||
         std::any_of(results.begin(), results.end(),
                     [&](ValueId value) { return IsState(module, value); }) ||
         std::any_of(operands.begin(), operands.end(), [&](ValueId value) {
           return value.valid() && module.kind(value) == ValueKind::kVariable;
         });
}

void Liveness::Mark(NodeId node) {
  if (!node.valid() || nodes_[node]) return;
  nodes_[node] = true;
  found_.push_back(node);
}

void Liveness::Mark(ValueId value) {
  if (!value.valid()) return;
  values_[value] = true;
  Mark(module_.producer(value));
}

void Liveness::Mark(GraphId graph) {
  Mark(module_.output_uses(graph));
  Mark(module_.references(graph));
}

void Liveness::Mark(absl::Span<const UseId> uses) {
  for (const UseId use : uses) {
    if (!IsDescription(module_.kind(use))) Mark(module_.value(use));
  }
}

void Liveness::Spread() {
  while (followed_ < found_.size()) {
    const NodeId node = found_[followed_++];
    Mark(module_.parent_node(module_.graph(node)));
    for (const ValueId operand : module_.operands(node)) Mark(operand);
    Mark(module_.references(node));
    for (const GraphId region : module_.regions(node)) Mark(region);
  }
}

Diagnostic Erased::Describe() const {
  return Note(
      "removed",
      absl::StrCat("removed ", Plural(nodes, "node"), " and ",
                   Plural(initializers, "initializer"), " that nothing needs"));
}

absl::StatusOr<Erased> EraseDead(Module& module, const Liveness& liveness,
                                 absl::FunctionRef<bool(ValueId)> may_go) {
  // Dead nodes may read one another, even in a cycle.
  for (const UseId use : module.use_ids()) {
    const NodeId owner =
        module.is_erased(use) ? NodeId() : OwnerOf(module, use);
    if (owner.valid() && !liveness.IsLive(owner)) module.SetUse(use, ValueId());
  }
  Erased erased;
  std::vector<ValueId> values;
  for (const ValueId value : module.value_ids()) {
    const ValueKind kind = module.kind(value);
    if (kind == ValueKind::kResult || kind == ValueKind::kErased ||
        liveness.IsLive(value) ||
        !(kind == ValueKind::kUndefined ? module.uses(value).empty()
                                        : may_go(value))) {
      continue;
    }
    values.push_back(value);
    erased.initializers += module.data(value).valid() ? 1 : 0;
  }
  NK_RETURN_IF_ERROR(module.EraseValues(values));
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node) || liveness.IsLive(node)) continue;
    NK_RETURN_IF_ERROR(module.EraseNode(node));
    ++erased.nodes;
  }
  return erased;
}

}  // namespace namekeep::internal
