#include "namekeep/passes/dead_code.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

class Liveness {
 public:
  explicit Liveness(const Module& module)
      : module_(module),
        nodes_(module.node_ids().size()),
        values_(module.value_ids().size()) {}

  bool IsLive(NodeId node) const { return nodes_[node]; }
  bool IsLive(ValueId value) const { return values_[value]; }
  size_t count() const { return count_; }

  // With all that they need.
  void Keep(GraphId graph) {
    MarkEnds(graph);
    Spread();
  }
  void Keep(NodeId node) {
    Mark(node);
    Spread();
  }

 private:
  void Mark(NodeId node) {
    if (!node.valid() || nodes_[node]) return;
    nodes_[node] = true;
    ++count_;
    waiting_.push_back(node);
  }

  void Mark(ValueId value) {
    if (!value.valid()) return;
    values_[value] = true;
    Mark(module_.producer(value));
  }

  void Mark(absl::Span<const UseId> uses) {
    for (const UseId use : uses) {
      if (!IsDescription(module_.kind(use))) Mark(module_.value(use));
    }
  }

  void MarkEnds(GraphId graph) {
    Mark(module_.output_uses(graph));
    Mark(module_.references(graph));
  }

  void Spread() {
    while (!waiting_.empty()) {
      const NodeId node = waiting_.back();
      waiting_.pop_back();
      Mark(module_.parent_node(module_.graph(node)));
      for (const ValueId operand : module_.operands(node)) Mark(operand);
      Mark(module_.references(node));
      for (const GraphId region : module_.regions(node)) MarkEnds(region);
    }
  }

  const Module& module_;
  IdVector<NodeId, bool> nodes_;
  IdVector<ValueId, bool> values_;
  std::vector<NodeId> waiting_;
  size_t count_ = 0;
};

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

// The node whose erasure takes the use with it; invalid if there is none.
NodeId OwnerOf(const Module& module, UseId use) {
  return module.user(use).valid() ? module.user(use)
                                  : module.parent_node(module.graph(use));
}

absl::Status Sweep(Module& module, const Liveness& liveness,
                   PassResult& result) {
  // Dead nodes may read one another, even in a cycle.
  for (const UseId use : module.use_ids()) {
    const NodeId owner =
        module.is_erased(use) ? NodeId() : OwnerOf(module, use);
    if (owner.valid() && !liveness.IsLive(owner)) module.SetUse(use, ValueId());
  }
  std::vector<ValueId> values;
  for (const ValueId value : module.value_ids()) {
    const ValueKind kind = module.kind(value);
    if ((kind == ValueKind::kInitializer || kind == ValueKind::kUndefined) &&
        !liveness.IsLive(value) && !IsState(module, value) &&
        (kind == ValueKind::kInitializer || module.uses(value).empty())) {
      values.push_back(value);
    }
  }
  const auto initializers = static_cast<size_t>(
      std::count_if(values.begin(), values.end(),
                    [&](ValueId value) { return module.data(value).valid(); }));
  NK_RETURN_IF_ERROR(module.EraseValues(values));
  size_t nodes = 0;
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node) || liveness.IsLive(node)) continue;
    NK_RETURN_IF_ERROR(module.EraseNode(node));
    ++nodes;
  }
  result.changed = nodes > 0 || !values.empty();
  if (nodes + initializers > 0) {
    result.diagnostics.push_back(internal::Note(
        "removed",
        absl::StrCat("removed ", internal::Plural(nodes, "node"), " and ",
                     internal::Plural(initializers, "initializer"),
                     " that nothing needs")));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<PassResult> DeadCodePass::Run(Module& module) {
  NK_RETURN_IF_ERROR(internal::RequireEvidentEdges(module));
  Liveness liveness(module);
  for (const GraphId graph : module.graph_ids()) {
    if (!module.is_erased(graph) && !module.parent_node(graph).valid()) {
      liveness.Keep(graph);
    }
  }
  for (const NodeId node : module.node_ids()) {
    if (!module.is_erased(node) && TouchesState(module, node)) {
      liveness.Keep(node);
    }
  }
  const size_t needed = liveness.count();
  for (const NodeId node : module.node_ids()) {
    if (!options_.assume_pure && !module.is_erased(node) &&
        dialects::MayHaveEffects(module, node)) {
      liveness.Keep(node);
    }
  }
  PassResult result;
  NK_RETURN_IF_ERROR(Sweep(module, liveness, result));
  if (liveness.count() > needed) {
    result.diagnostics.push_back(internal::Note(
        "not-removed",
        absl::StrCat("kept ",
                     internal::Plural(liveness.count() - needed, "node"),
                     " that no output needs, for fear of side effects")));
    result.diagnostics.back().advice =
        CiteOption("assume-pure") + " removes them";
  }
  return result;
}

}  // namespace namekeep
